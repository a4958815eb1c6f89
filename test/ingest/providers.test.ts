import { expect, test } from "@jest/globals";
import circle from "../../adapters/circle.js";
import { rangeBetween } from "../../src/ingest/bounds.js";
import { listen } from "../../src/local/generated/world.js";
import { readChunk } from "../../src/ingest/chunk.js";
import { ingestRig } from "../support/ingest.js";
import { type Faults, hasZeroHash, startProvider, ZERO_HASH } from "../support/provider.js";

test.each<[string, Faults]>([
  ["is healthy", {}],
  ["fails a fifth of its requests", { fail: 0.2, maxRange: 100 }],
  ["limits ranges", { maxRange: 37 }],
  ["limits results to less than a block holds", { maxResults: 2 }],
  ["caps results in silence", { silentCap: 37 }],
  ["caps results in silence, within a block", { silentCap: 2 }],
  ["has no block now and then", { nullBlocks: 0.3, logTimes: "missing" }],
  ["gives times of zero, in small batches", { logTimes: "zero", maxBatch: 7 }],
  ["takes no batches", { maxBatch: 0, maxRange: 200 }],
  ["repeats log indexes", { logIndexes: "repeating" }],
  ["overflows log indexes", { logIndexes: "overflowing" }],
  ["has no finalized tag", { noFinalizedTag: true }],
])("a range ends exact on a provider that %s", async (_, faults) => {
  const { read, truth, expectExact } = await ingestRig(faults, {
    blocks: (faults.maxResults ?? faults.silentCap) ? 500 : 1500,
  });
  await read();
  expect(truth().length).toBeGreaterThan(50);
  await expectExact();
});

test("a node that lags behind a load balancer costs no transfer", async () => {
  const { provider, services, read, expectExact } = await ingestRig({ maxRange: 50 });
  await services.sources.of("ethereum").tip();
  provider.faults.lag = { share: 0.25, blocks: 900 };
  await read();
  provider.faults = {};
  // A lagging tip may have left final blocks unsettled.
  await services.sources.of("ethereum").poll();
  await read();
  await expectExact();
});

test("transfers that share the all-zero transaction hash are all kept, also when read again", async () => {
  const { read, truth, expectExact } = await ingestRig({ zeroTxHashes: true, logIndexes: "repeating" });
  await read();
  await read({ isRepair: true });
  await expectExact(truth().map((each) => (hasZeroHash(each.txHash) ? { ...each, txHash: ZERO_HASH } : each)));
});

test("logs of two filters keep their order in a transaction, although their indexes repeat", async () => {
  const { chain, whole, servicesWith, expectExact } = await ingestRig({ logIndexes: "repeating" }, { blocks: 200 });
  const order = { bridges: ["circle"], chain: "ethereum", isRepair: false };
  const [services, run] = [servicesWith(circle), { signal: new AbortController().signal, report: () => undefined }];
  for (let { from } = whole; from <= whole.to;) {
    from = (await readChunk(services, { ...order, range: { from, to: whole.to } }, run)).next;
  }
  const truth = chain.truth(whole.from).filter(({ bridge }) => bridge === "circle");
  expect(truth.filter(({ isDeposit }) => isDeposit).length).toBeGreaterThan(10);
  await expectExact(truth);
});

test("a cap that is lowered in mid-run is noticed", async () => {
  const { provider, whole, read, expectExact } = await ingestRig();
  await read({ range: { from: whole.from, to: whole.from + 700 } });
  provider.faults = { silentCap: 43 };
  await read();
  await expectExact();
});

test("a refusal in words never seen before still ends in progress", async () => {
  const { provider, servicesWith, read, expectExact } = await ingestRig();
  const proxy = await listen(async ({ body }, response) => {
    const isWide = ({ params: [filter] }) => filter?.toBlock - filter?.fromBlock > 150;
    if ([body].flat().some(isWide)) return void response.status(418).send("no, thank you");
    const headers = { "content-type": "application/json" };
    response.json(await (await fetch(provider.url, { method: "POST", headers, body: JSON.stringify(body) })).json());
  });
  await read({ using: servicesWith(undefined, { ETHEREUM_RPC: proxy.url }) }).finally(proxy.close);
  await expectExact();
});

test.each<[string, Faults, string, RegExp]>([
  ["another chain's", { chainId: 56 }, "misconfigured", /serves chain id 56, and ethereum is 1\. Check ETHEREUM_RPC/],
  ["refusing its key", { refuseKey: true }, "misconfigured", /HTTP 401 invalid project id\. Check ETHEREUM_RPC/],
  ["pruned", { pruned: { before: 1e9, as: "error" } }, "history-gone", /Add an archive node to ETHEREUM_RPC/],
  [
    "pruned, and calls old blocks empty",
    { pruned: { before: 1e9, as: "empty" } },
    "history-gone",
    /has no logs for block/,
  ],
])("an endpoint that is %s is a named fault, and the next endpoint takes over", async (_, faults, kind, message) => {
  const { chain, provider, sql, servicesWith, read, expectExact } = await ingestRig(faults);
  await expect(read()).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
  expect(await sql`select from bridges.coverage`).toHaveLength(0);

  const second = await startProvider(chain);
  await read({ using: servicesWith(undefined, { ETHEREUM_RPC: `${provider.url},${second.url}` }) }).finally(
    second.close,
  );
  await expectExact();
});

test("a chain with no endpoint names the setting", async () => {
  const { services } = await ingestRig();
  await expect(services.sources.of("botanix").tip()).rejects.toThrow("botanix has no endpoint. Set BOTANIX_RPC.");
});

test("a window of time becomes exactly the blocks in it, and a block past the head is refused", async () => {
  const { chain, services } = await ingestRig();
  const source = services.sources.of("ethereum");
  for (const [first, last] of [
    [chain.head - 3, chain.head],
    [chain.head - 700_001, chain.head - 1234],
  ]) {
    const between = (from, to) => rangeBetween(source, { time: from }, { time: to });
    expect(await between(chain.timeOf(first), chain.timeOf(last))).toEqual({ from: first, to: last - 1 });
    expect(await between(chain.timeOf(first) + 1, chain.timeOf(last) + 1)).toEqual({ from: first + 1, to: last });
  }
  await expect(rangeBetween(source, { block: 1 }, { block: chain.head + 1 })).rejects.toThrow("is past the head");
});
