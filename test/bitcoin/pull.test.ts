import { afterAll, describe, expect, test } from "@jest/globals";
import nbtc from "../../adapters/nbtc.js";
import { troublesOf } from "../../src/delivery/troubles.js";
import { Trials } from "../../src/ingest/trial.js";
import { findChain } from "../../src/model/chains.js";
import { HOUR, now } from "../../src/model/time.js";
import { readSettings } from "../../src/runtime/settings.js";
import { Sources } from "../../src/sources/sources.js";
import { install } from "./installation.js";
import {
  BTC_USD,
  deposit,
  earlyMainnet,
  extend,
  mine,
  recordedTest,
  REGTEST,
  REGTEST_GENESIS,
  rootFrom,
  SATOSHI,
  startBitcoinPrices,
  startNode,
} from "./support.js";

const prices = await startBitcoinPrices();
const servers = [prices];
afterAll(() => Promise.all(servers.map((server) => server.close())));

async function serve(...args) {
  servers.push(await startNode(...args));
  return servers.at(-1);
}

const MAINNET = { BITCOIN_NETWORK: "mainnet", NBTC_DEPOSIT_ADDRESSES: SATOSHI.descriptor };
const settingsFor = (nodes, more = {}) =>
  readSettings({ ...REGTEST, COINS_API: prices.url, BITCOIN_RPC: nodes.map(({ url }) => url).join(), ...more });
const sourceOf = (nodes, more?) => new Sources(settingsFor(nodes, more)).of("bitcoin");
const tryOn = (nodes, sample, more?) => new Trials(settingsFor(nodes, more)).run(nbtc, findChain("bitcoin"), sample);
const paymentsIn = ({ transfers }) => transfers.map(({ position, amount }) => [position, Number(amount)]);

const tx = deposit(0x1234);
const CHAIN = [REGTEST_GENESIS, ...extend(REGTEST_GENESIS, [], [], [], [tx], [])];

describe.each(["bitcoind", "esplora"])("%s", (kind) => {
  recordedTest("gives the recorded payments, priced, through throttling", async () => {
    const node = await serve(kind, earlyMainnet().slice(0, 184), { throttle: 1 });
    const trial = await tryOn([node], { blocks: 14 }, MAINNET);
    expect([trial.error, node.faults.throttle, paymentsIn(trial)]).toEqual([
      undefined,
      0,
      SATOSHI.payments.slice(1, 5),
    ]);
    expect(trial.transfers[0]).toMatchObject({ time: 1_231_731_025, symbol: "BTC", usd: expect.closeTo(40 * BTC_USD) });
  });

  test("that throttles in mid-read is waited for", async () => {
    const node = await serve(kind, CHAIN);
    const reader = await sourceOf([node]).open(nbtc);
    await reader.read({ from: 1, to: 3 }, {});
    node.faults.throttle = 1;
    expect([paymentsIn(await reader.read({ from: 4, to: 4 }, {})), node.faults.throttle]).toEqual([[[4, 0x1234]], 0]);
  });

  test("finds a transaction's block, or says that it has none", async () => {
    const node = await serve(kind, CHAIN);
    expect(paymentsIn(await tryOn([node], { tx: `0x${tx.getId()}` }))).toEqual([[4, 0x1234]]);
    expect(await sourceOf([node]).locate(`0x${"00".repeat(32)}`)).toBeUndefined();
  });

  test("of another network is refused, without its password", async () => {
    const { error } = await tryOn([await serve(kind, CHAIN)], { blocks: 1 }, MAINNET);
    expect(error).toMatch(/does not serve mainnet.*Check BITCOIN_RPC/);
    expect(error).not.toContain("rpc-password");
  });

  test("that serves a forged block is passed over for the next", async () => {
    const forger = await serve(kind, CHAIN, { spoil: (hex) => hex.replace("3412000000", "3413000000") });
    const trial = await tryOn([forger, await serve(kind, CHAIN)], { blocks: 3 });
    expect([forger.served, paymentsIn(trial)]).toEqual([[3, 4], [[4, 0x1234]]]);
  });

  test("is followed through a reorg to a proof", async () => {
    const node = await serve(kind, CHAIN);
    const api = await install({ BITCOIN_RPC: node.url, BITCOIN_POLL_SECONDS: "0.001" });
    await api.follow(1);
    expect(await api.rows()).toEqual(["4660 confirming"]);
    const rival = deposit(7);
    node.chain = [...CHAIN.slice(0, 4), ...extend(CHAIN[3], [rival], [], [])];
    await api.follow();
    expect(await api.rows()).toEqual(["7 finalized", "4660 reorged"]);
    const proof = await api.proofOf(rival.getId());
    expect([proof.confirmations, rootFrom(proof)]).toEqual([3, proof.merkleRoot]);
  });
});

recordedTest("pruned history is an error, unless another endpoint has it", async () => {
  const pruned = await serve("bitcoind", earlyMainnet(), { prunedBefore: 200 });
  const read = async (nodes) => (await sourceOf(nodes, MAINNET).open(nbtc)).read({ from: 170, to: 171 }, {});
  await expect(read([pruned])).rejects.toMatchObject({
    kind: "history-gone",
    message: expect.stringContaining("Add an archive node to BITCOIN_RPC"),
  });
  expect(paymentsIn(await read([pruned, await serve("esplora", earlyMainnet())]))).toEqual([[170, 40e8]]);
});

recordedTest("confirmations that have no work behind them do not count", async () => {
  const honest = earlyMainnet().slice(0, 171);
  const liar = await serve("esplora", [...honest, ...extend(honest[170], [], [], [])]);
  const { head, finalized } = await sourceOf([liar, await serve("bitcoind", honest)], MAINNET).tip();
  expect([head.position, finalized]).toEqual([170, 168]);
});

test.each([
  ["is warming up", { isWarmingUp: true }],
  ["is syncing", { headers: 100 }],
])("a node that %s does not give the tip", async (_, faults) => {
  const nodes = [await serve("bitcoind", CHAIN.slice(0, 2), faults), await serve("bitcoind", CHAIN)];
  expect((await sourceOf(nodes).tip()).head.position).toBe(5);
});

test("blocks that do not link are not read", async () => {
  const node = await serve("bitcoind", CHAIN.with(4, mine(CHAIN[3], [deposit(1)])));
  node.chain = [...node.chain, CHAIN[4]];
  const reader = await sourceOf([node]).open(nbtc);
  await expect(reader.read({ from: 4, to: 5 }, {})).rejects.toThrow("block 5 is not a child");
});

test("two hours without a block raise no alert on Bitcoin, and four do", () => {
  const alerts = (chain, hours) =>
    troublesOf([{ chain, unit: "block", state: "following", headTime: now() - hours * HOUR }], 60).length;
  expect([alerts("bitcoin", 2), alerts("bitcoin", 4), alerts("ethereum", 2)]).toEqual([0, 1, 1]);
});

test("try says what it needs where blocks are pushed", async () => {
  expect((await tryOn([], { blocks: 1 })).error).toContain("Set BITCOIN_RPC");
});
