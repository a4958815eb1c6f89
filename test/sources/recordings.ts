import { existsSync, readFileSync } from "node:fs";
import { describe } from "@jest/globals";
import { base58 } from "@scure/base";

const CORPUS = new URL("../../../shared/corpus/", import.meta.url);

const hasCorpus = existsSync(new URL("solana", CORPUS));

export const describeRecorded = (name: string, tests: () => void) =>
  hasCorpus ? describe(name, tests) : describe.skip(`${name} (../shared/corpus is absent)`, tests);

export function recorded(name: string) {
  const json = JSON.parse(readFileSync(new URL(`${name}.json`, CORPUS), "utf8"));
  return json.result ?? json;
}

/** Two recordings hold a client library's objects. This gives them the wire format. */
export function solanaTransaction(name: string) {
  const raw = recorded(`solana/${name}`);
  const { message } = raw.transaction;
  message.instructions ??= message.compiledInstructions.map(({ programIdIndex, accountKeyIndexes, data }) => ({
    programIdIndex,
    accounts: accountKeyIndexes,
    data: base58.encode(Uint8Array.from(data.data)),
  }));
  return raw;
}

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const lengthOf = ({ length }) => (length < 128 ? [length] : [128 | (length % 128), length >> 7]);

/** A recording in the retired JSON-RPC shape, as GraphQL would give it. */
export function suiTransaction(name: string) {
  const { events, transaction, balanceChanges = [], effects } = recorded(`sui/${name}`);
  const { inputs = [], transactions = [] } = transaction?.data.transaction ?? {};
  const argumentOf = (given) =>
    "Input" in given ? { input: given.Input } : { result: given.Result ?? given.NestedResult[0] };
  const programmableTransaction = {
    inputs: inputs.map(({ value }) => (Array.isArray(value) ? { pure: base64([...lengthOf(value), ...value]) } : {})),
    commands: transactions.map(({ MoveCall: call }) => ({
      moveCall: call && { ...call, typeArguments: call.type_arguments, arguments: call.arguments.map(argumentOf) },
    })),
  };
  const jsonOf = (parsed) =>
    JSON.parse(JSON.stringify(parsed, (_, value) => (Array.isArray(value) ? base64(value) : value)));
  return {
    // The plain transfer was recorded without its input. Its sender's changes come first.
    sender: transaction?.data.sender ?? balanceChanges[0]?.owner.AddressOwner,
    changes: balanceChanges.map(({ owner, coinType, amount }) => ({ address: owner.AddressOwner, coinType, amount })),
    gasSummary: effects?.gasUsed,
    events: events.map(({ type, parsedJson }) => ({ type, json: jsonOf(parsedJson) })),
    transactionJson: { kind: { programmableTransaction } },
  };
}

/** A transaction's logs, as Tron's JSON-RPC gives them. */
export const tronLogs = () =>
  recorded("tron/txinfo-swap").log.map(({ address, topics, data = "" }) => ({
    address: `0x${address}`,
    topics: topics.map((topic) => `0x${topic}`),
    data: `0x${data}`,
  }));

export const ibcTransactions = (name: string) => recorded(`ibc/${name}`).txs_results;
