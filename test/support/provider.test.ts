import { afterAll, expect, test } from "@jest/globals";
import { quantity } from "../../src/local/generated/replies.js";
import { generateWorld } from "../../src/local/generated/world.js";
import { type Faults, startProvider, ZERO_HASH } from "./provider.js";

const chain = generateWorld({ seed: 1, journeysPerDay: 20_000, clock: () => 1_750_000_000 }).ethereum;
const provider = await startProvider(chain);
afterAll(() => provider.close());

const from = chain.head - 99;
const getLogs = {
  id: 1,
  method: "eth_getLogs",
  params: [{ fromBlock: quantity(from), toBlock: quantity(chain.head) }],
};
const getHead = { id: 2, method: "eth_getBlockByNumber", params: ["latest", false] };

function post(faults: Faults, body: object, signal?: AbortSignal) {
  provider.faults = faults;
  const headers = { "content-type": "application/json" };
  return fetch(provider.url, { method: "POST", headers, body: JSON.stringify(body), signal });
}
const ask = async (faults: Faults, body: object = getLogs) => (await post(faults, body)).json();
const all = (await ask({})).result;

test.each<[Faults, (log, index) => boolean]>([
  [{ silentCap: 7 }, (_, index) => index < 7],
  [{ lag: { share: 1, blocks: 30 } }, (log) => log.blockNumber <= chain.head - 30],
  [{ lateLogs: 30 }, (log) => log.blockNumber <= chain.head - 30],
  [{ pruned: { before: from + 30, as: "empty" } }, (log) => log.blockNumber >= from + 30],
])("%j loses logs without a word", async (faults, isKept) => {
  const { result } = await ask(faults);
  expect(result).toEqual(all.filter(isKept));
  expect(result.length).toBeLessThan(all.length);
});

test.each<[Faults, RegExp]>([
  [{ maxRange: 99 }, /block range/],
  [{ maxResults: 5 }, /more than 5 results/],
  [{ maxBatch: 1 }, /batch limit/],
  [{ throttle: 1 }, /rate limit/],
  [{ refuseKey: true }, /invalid project id/],
  [{ pruned: { before: from + 1, as: "error" } }, /pruned/],
])("%j is refused", async (faults, message) => {
  expect(await (await post(faults, [getLogs, getHead])).text()).toMatch(message);
});

test.each<[Faults, object]>([
  [{ logTimes: "zero" }, { blockTimestamp: "0x0" }],
  [{ logIndexes: "overflowing" }, { logIndex: "0xfffffff8" }],
  [{ zeroTxHashes: true }, { transactionHash: ZERO_HASH }],
])("%j spoils logs", async (faults, spoiled) => {
  expect((await ask(faults)).result).toContainEqual(expect.objectContaining(spoiled));
});

test("heads move back, blocks go missing, the chain is another and requests hang", async () => {
  expect(Number((await ask({ headBack: 5 }, getHead)).result.number)).toBe(chain.head - 5);
  expect((await ask({ nullBlocks: 1 }, getHead)).result).toBeNull();
  expect((await ask({ chainId: 5 }, { id: 1, method: "eth_chainId" })).result).toBe("0x5");
  await expect(post({ hang: 1 }, getHead, AbortSignal.timeout(100))).rejects.toThrow(/timeout/);
});
