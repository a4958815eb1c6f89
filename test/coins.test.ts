import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { readChunk } from "../src/ingest/chunk.js";
import { partyOf } from "../src/model/party.js";
import { followHead } from "../src/ingest/head.js";
import { planFollow } from "../src/ingest/plans.js";
import { createServices } from "../src/ingest/services.js";
import { coinsAt, defineBridge } from "../src/kit/index.js";
import { generateWorld, serveWorld } from "../src/local/generated/world.js";
import { loadRegistry, Registry } from "../src/registry/registry.js";
import { readSettings } from "../src/runtime/settings.js";
import { ensureStreams, loadStream } from "../src/store/streams.js";
import { address } from "./adapters/support.js";
import { freshDatabase } from "./support/database.js";
import { KEY, startExplorer } from "./support/explorer.js";
import { eventually } from "./support/waiting.js";

const [WALLET, USER] = [address("b1"), address("a1")];
const world = generateWorld({ seed: 7, clock: () => 1_760_000_000 });
const chain = world.ethereum;
const stream = { bridge: "celer", chain: "ethereum" };
const cleanups = [];

let served, registry;
beforeAll(async () => {
  served = await serveWorld(world);
  cleanups.push(served.close);
  const celer = (await loadRegistry()).bridge("celer");
  registry = new Registry([defineBridge({ ...celer, watches: [celer.watches, coinsAt({ ethereum: WALLET })] })]);
});
afterAll(() => Promise.all(cleanups.map((cleanup) => cleanup())));

async function installation() {
  const [{ url, sql }, explorer] = [await freshDatabase(), await startExplorer()];
  await ensureStreams(sql, [stream]);
  explorer.indexed = chain.head;
  const start = (ETHERSCAN_API_KEY) => {
    const given = { DB_URL: url, ETHERSCAN_API: explorer.url, ETHERSCAN_API_KEY, ETHERSCAN_CALLS_PER_SECOND: "1000" };
    const services = createServices(readSettings({ ...served.environment, ...given }), registry);
    cleanups.push(services.close);
    return services;
  };
  cleanups.push(explorer.stop);
  return {
    explorer,
    keyed: start(KEY),
    keyless: start(""),
    pay: (block, value) =>
      explorer.add(block, USER, WALLET, value, {
        blockHash: chain.hashOf(block),
        timeStamp: String(chain.timeOf(block)),
      }),
    coins: async () =>
      (await sql`select amount from bridges.transfers where tx_to = ${WALLET} order by 1`).map((row) =>
        Number(row.amount),
      ),
    logs: async () => (await sql`select 1 from bridges.transfers where tx_to <> ${WALLET}`).length,
    covered: async () => (await loadStream(sql, stream)).covered,
  };
}

const run = (signal = new AbortController().signal) => ({ signal, report: () => undefined });
const range = { from: chain.finalized - 2000, to: chain.finalized };
const logsInRange = chain.truth(range.from, range.to).filter(({ bridge }) => bridge === "celer").length;

test("blocks read without a key are repaired with one, and keep their coins without it again", async () => {
  const { keyed, keyless, pay, coins, logs, explorer } = await installation();
  pay(range.from, 1);
  pay(range.to, 2);
  await readChunk(keyless, { ...partyOf(stream), range, isRepair: false }, run());
  expect([await coins(), await logs(), explorer.queries]).toEqual([[], logsInRange, []]);
  expect(logsInRange).toBeGreaterThan(0);

  expect(await readChunk(keyed, { ...partyOf(stream), range, isRepair: true }, run())).toMatchObject({
    added: 2,
    removed: 0,
  });
  expect(await readChunk(keyless, { ...partyOf(stream), range, isRepair: true }, run())).toMatchObject({
    added: 0,
    removed: 0,
  });
  expect([await coins(), await logs()]).toEqual([[1, 2], logsInRange]);
});

test("blocks that the explorer has not indexed stay uncovered until it has", async () => {
  const { keyed, pay, coins, covered, explorer } = await installation();
  pay(range.to, 1);
  explorer.indexed = range.to - 100;
  const read = () => readChunk(keyed, { ...partyOf(stream), range, isRepair: false }, run());
  expect(await read()).toMatchObject({ next: range.to - 100 });
  await expect(read()).rejects.toMatchObject({ kind: "not-there-yet" });
  expect(await covered()).toEqual([{ from: range.from, to: range.to - 101 }]);

  explorer.indexed = chain.head;
  await read();
  expect([await coins(), await covered()]).toEqual([[1], [range]]);
});

test("a follower keeps to the explorer's head, and new blocks cost the explorer no call", async () => {
  const { keyed, pay, coins, covered, explorer } = await installation();
  const first = chain.head - 20;
  pay(first, 1);
  await planFollow(keyed, { stream, from: { block: first } });
  const stop = new AbortController();
  const following = followHead(keyed, { stream }, run(stop.signal)).catch((error) => error);
  expect(await Promise.race([following, eventually(async () => expect(await coins()).toEqual([1]))])).toBeUndefined();

  for (let blocks = 0; blocks < 3; blocks++) {
    chain.mine();
    await eventually(async () => expect((await keyed.sources.of("ethereum").tip()).head.position).toBe(chain.head));
  }
  stop.abort();
  expect(await following).toMatchObject({ name: "AbortError" });
  expect(await covered()).toEqual([{ from: first, to: explorer.indexed - 1 }]);
  expect(explorer.queries.map(({ action }) => action)).toEqual(["getblocknobytime", "txlist"]);
});
