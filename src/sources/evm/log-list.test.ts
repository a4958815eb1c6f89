import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Endpoint } from "../rpc/endpoint.js";
import { LiftedLists } from "../rpc/lists.js";
import { readLogList } from "./log-list.js";
import { logsOf } from "./logs.js";

const line = { endpoint: new Endpoint("http://127.0.0.1:9", 1) };
const RANGE = { from: 0, to: 2 ** 53 };

// Few values, so that neighbours repeat them, and some that are the start of others.
const hash = fc.constantFrom("0xab", "0xabab", "0xABAB", "0xcd", "");
const plain = fc.bigInt(0n, 2n ** 50n).map((value) => `0x${value.toString(16)}`);
const odd = fc.constantFrom("0x", "0xFF", "0x00ff", "0xfffffffffffffffff7", "12", "0xg", null, 7, true, {}, 'a"b', "é");
const quantity = fc.oneof({ arbitrary: plain, weight: 12 }, odd);
const needed = { address: hash, topics: fc.array(hash, { maxLength: 4 }), data: hash, blockHash: hash };
const log = fc
  .record(
    {
      ...{ ...needed, transactionHash: hash, blockNumber: quantity, blockTimestamp: quantity },
      ...{ transactionIndex: quantity, logIndex: quantity, removed: fc.boolean(), l1BatchNumber: quantity },
    },
    { requiredKeys: ["address", "topics", "data", "blockHash", "transactionHash", "blockNumber"] },
  )
  .map(Object.entries)
  .chain((entries) => fc.oneof(fc.constant(entries), fc.shuffledSubarray(entries, { minLength: entries.length })))
  .map(Object.fromEntries);
const reply = fc
  .array(fc.array(log, { maxLength: 4 }), { minLength: 1, maxLength: 3 })
  .map((lists) => JSON.stringify(lists.map((result, id) => ({ jsonrpc: "2.0", id, result }))));

function outcomeOf(text, restore = (result) => result) {
  try {
    return JSON.parse(text).map(({ result }) => logsOf(restore(result), RANGE, line));
  } catch (error) {
    return error instanceof SyntaxError ? "not JSON" : error.message;
  }
}

function expectAsParsed(text) {
  const lists = new LiftedLists(readLogList);
  const lifted = lists.lift(Buffer.from(text));
  expect(outcomeOf(lifted ?? text, (result) => lists.restore(result))).toEqual(outcomeOf(text));
  return lifted !== undefined;
}

test("logs that are read from the bytes are those that JSON.parse gives", () => {
  const lifted = fc.sample(reply, { seed: 1, numRuns: 600 }).filter(expectAsParsed);
  expect(lifted.length).toBeGreaterThan(300);
});

test("a reply that is cut off, or has a byte changed, fares as it does with JSON.parse", () => {
  const damage = fc.constantFrom("", '"', ",", "]", "}", " ", "0", undefined);
  const property = fc.property(reply, fc.nat(), damage, (text, place, letter) => {
    const at = place % text.length;
    expectAsParsed(text.slice(0, at) + (letter === undefined ? "" : letter + text.slice(at + 1)));
  });
  fc.assert(property, { seed: 2, numRuns: 1500 });
});
