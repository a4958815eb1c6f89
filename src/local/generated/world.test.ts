import { afterAll, expect, test } from "@jest/globals";
import { getBytes, keccak256 } from "ethers";
import fc from "fast-check";
import { DAY, hourOf } from "../../model/time.js";
import { loadRegistry } from "../../registry/registry.js";
import { Mapper } from "../../sources/evm/mapping.js";
import { GENERATED_BRIDGES } from "./bridges.js";
import { NETWORK_KEYS } from "./networks.js";
import { Node } from "./node.js";
import { quantity } from "./replies.js";
import { generateWorld, serveWorld } from "./world.js";

const NOW = 1_750_000_000;
const worldAt = (time = NOW, seed = 1) => generateWorld({ seed, journeysPerDay: 5000, clock: () => time });
const world = worldAt();
const server = await serveWorld(world);
afterAll(() => server.close());

const ask = (chain, method, ...params) => new Node(chain).reply({ id: 1, method, params }).result;
const logsIn = (chain, from, to, filter = {}) =>
  ask(chain, "eth_getLogs", { fromBlock: quantity(from), toBlock: quantity(to), ...filter });
const get = async (path) => (await fetch(server.url + path)).json();

test.each(NETWORK_KEYS)("times on %s never go back, and lead to their blocks", (name) => {
  const chain = world[name];
  const holds = (block) => {
    const time = chain.timeOf(block);
    const last = chain.blockAt(time);
    return time >= chain.timeOf(block - 1) && chain.timeOf(last) === time && chain.timeOf(last + 1) > time;
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 900_000_000 }), holds), { seed: 1, numRuns: 2000 });
});

test("history depends on the seed, and not on when or in what pieces it is asked for", () => {
  const { head } = world.arbitrum;
  const logs = logsIn(world.arbitrum, head - 20_000, head);
  const later = worldAt(NOW + 40 * DAY).arbitrum;
  const cut = Number(logs[50].blockNumber);
  expect([...logsIn(later, head - 20_000, cut), ...logsIn(later, cut + 1, head)]).toEqual(logs);
  expect(logsIn(worldAt(NOW + DAY, 2).arbitrum, head - 20_000, head)).not.toEqual(logs);
});

const registry = await loadRegistry();
const streams = GENERATED_BRIDGES.flatMap(({ name, contracts }) => Object.keys(contracts).map((key) => [name, key]));

test.each(streams)("the adapter of %s finds the truth on %s", async (bridge, name) => {
  const chain = world[name];
  const from = chain.blockAt(NOW - DAY / 12);
  const logs = logsIn(chain, from, chain.head).map((log) => ({
    ...log,
    ...{ block: Number(log.blockNumber), time: Number(log.blockTimestamp), txHash: log.transactionHash },
  }));
  const watches = registry.bridge(bridge).watches.filter((watch) => watch.chain === name);
  const receipt = async ({ txHash }) => logs.filter((log) => log.txHash === txHash);
  const { transfers, quarantined } = await new Mapper(name, watches).map(logs, { receipt });

  const essence = ({ txHash, time, isDeposit, token, amount }) => [txHash, time, isDeposit, token, amount].join();
  const truth = chain.truth(from).filter((transfer) => transfer.bridge === bridge);
  expect(quarantined).toEqual([]);
  expect(truth.length).toBeGreaterThan(10);
  expect(transfers.map(essence).sort()).toEqual(truth.map(essence).sort());
});

test("headers, blooms, receipts, transactions and filters agree with the logs", () => {
  const chain = world.ethereum;
  const [log] = logsIn(chain, chain.head - 100, chain.head);
  const block = Number(log.blockNumber);
  const header = ask(chain, "eth_getBlockByNumber", log.blockNumber, false);
  expect(header).toMatchObject({ hash: log.blockHash, timestamp: log.blockTimestamp });
  expect(ask(chain, "eth_getBlockByNumber", quantity(block + 1)).parentHash).toBe(header.hash);
  expect(ask(chain, "eth_getBlockByHash", header.hash)).toEqual(header);
  expect(ask(chain, "eth_getBlockByNumber", quantity(chain.head + 1))).toBeNull();

  const [high, low] = getBytes(keccak256(log.address));
  expect((BigInt(header.logsBloom) >> BigInt((high * 256 + low) % 2048)) & 1n).toBe(1n);

  expect(ask(chain, "eth_getTransactionByHash", log.transactionHash).blockHash).toBe(header.hash);
  expect(ask(chain, "eth_getTransactionReceipt", log.transactionHash).logs).toContainEqual(log);
  expect(ask(chain, "eth_getBlockReceipts", log.blockNumber).flatMap(({ logs }) => logs)).toEqual(
    logsIn(chain, block, block),
  );
  expect(logsIn(chain, block, block, { topics: [null, [log.topics[1]]] })).toContainEqual(log);
  expect(logsIn(chain, block, block, { address: `0x${"1".repeat(40)}` })).toEqual([]);
});

test("a reorg changes the newest blocks and no others", () => {
  const chain = worldAt().ethereum;
  chain.mine(3);
  const kept = world.ethereum.head + 3 - 80;
  chain.reorg(80);
  expect(chain.hashOf(kept)).toBe(world.ethereum.hashOf(kept));
  expect(chain.hashOf(kept + 1)).not.toBe(world.ethereum.hashOf(kept + 1));
  expect(chain.truth(kept - 100, kept)).toEqual(world.ethereum.truth(kept - 100, kept));
  expect(chain.truth(kept + 1)).not.toEqual(world.ethereum.truth(kept + 1, chain.head));
  for (const { txHash, block } of chain.truth(kept + 1)) expect(chain.blockOfTx(txHash)).toBe(block);
});

test("the coins API and the token's decimals give the true value, and unknown coins are left out", async () => {
  const { token, time, amount, usd } = world.base.truth(world.base.head - 1000).find(({ usd }) => usd);
  const key = `base:${token}`;
  const { coins } = await get(`/prices/historical/${hourOf(time)}/${key},base:0x01`);
  const { price, decimals, timestamp } = coins[key];
  expect(Object.keys(coins)).toEqual([key]);
  expect((Number(amount) / 10 ** decimals) * price).toBe(usd);
  expect(Number(ask(world.base, "eth_call", { to: token, data: "0x313ce567" }, "latest"))).toBe(decimals);

  const batch = await get(`/batchHistorical?coins=${JSON.stringify({ [key]: [hourOf(time)] })}`);
  expect(batch.coins[key].prices).toEqual([{ timestamp, price, confidence: 0.99 }]);
  expect((await get(`/prices/current/${key}`)).coins[key].decimals).toBe(decimals);
});

test("the demo's reorg replaces the block of the newest transfer, and nothing that is final", () => {
  const chain = worldAt().base;
  const { block } = chain.truth(chain.finalized).at(-1);
  chain.reorgNewest();
  expect(block).toBeGreaterThan(chain.finalized);
  expect(chain.hashOf(block)).not.toBe(world.base.hashOf(block));
  expect(chain.hashOf(block - 1)).toBe(world.base.hashOf(block - 1));
});
