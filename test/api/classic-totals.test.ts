import { beforeAll, describe, expect, test } from "@jest/globals";
import { keyOf, nameOf } from "../../src/api/classic/scope.js";
import { chains } from "../../src/model/chains.js";
import { DAY, HOUR } from "../../src/model/time.js";
import { clock, install, type Installation, NOW, THIS_HOUR, TODAY } from "./installation.js";
import { address, USDC } from "./samples.js";

const YESTERDAY = TODAY - DAY;
const point = (day, depositUSD, withdrawUSD, depositTxs, withdrawTxs) => ({
  date: String(day),
  depositUSD,
  withdrawUSD,
  depositTxs,
  withdrawTxs,
});

describe("a bridge that is read on Ethereum and has Polygon as its destination", () => {
  const time = YESTERDAY + 20 * HOUR;
  let api: Installation;
  beforeAll(async () => {
    api = await install([
      { bridge: "polygon", time, usd: 70 },
      { bridge: "polygon", time, usd: 30 },
      { bridge: "polygon", time, usd: 40, isDeposit: false },
      { bridge: "ferry", chain: "polygon", time, usd: 5 },
    ]);
  });

  test.each([
    ["ethereum", [100, 40, 2, 1]],
    ["Polygon?id=1", [40, 100, 1, 2]],
    ["polygon", [45, 100, 2, 2]],
    ["all", [105, 40, 3, 1]],
    ["ALL?id=1", [100, 40, 2, 1]],
  ])("has in /bridgevolume/%s the figures %j", async (path, figures) => {
    expect(await api.get(`/bridgevolume/${path}`)).toEqual([point(YESTERDAY, ...figures), point(TODAY, 0, 0, 0, 0)]);
  });

  test("is mirrored in counts, chain volumes and net flows", async () => {
    expect((await api.get("/bridgetxcounts/polygon")).bridges).toMatchObject([
      { id: 1, depositTxs24h: 1, withdrawTxs24h: 2, txsPrevDay: 3 },
      { id: 2, depositTxs24h: 1, withdrawTxs24h: 0, txsPrevDay: 1 },
      { id: 3, depositTxs24h: 0, withdrawTxs24h: 0, txsPrevDay: 0 },
    ]);
    const chains = await api.get("/bridgechains");
    expect(chains.map((chain) => [chain.name, chain.volumePrevDay, chain.tokenSymbol])).toEqual([
      ["Ethereum", 140, "ETH"],
      ["Polygon", 145, "POL"],
      ["Avalanche", 0, "AVAX"],
      ["Tron", 0, "TRX"],
      ["Base", 0, null],
    ]);
    expect((await api.get("/bridges?includeChains=TRUE")).chains).toEqual(chains);
    expect(await api.get("/netflows/day")).toEqual([
      { chain: "Ethereum", net_flow: "60", deposited_usd: "100", withdrawn_usd: "40" },
      { chain: "Polygon", net_flow: "-55", deposited_usd: "45", withdrawn_usd: "100" },
    ]);
  });

  test("is halved in its volume, which its destination's entry repeats unflipped", async () => {
    const { chainBreakdown, ...bridge } = await api.get("/bridge/1");
    const totals = { lastDailyVolume: 70, prevDayTxs: { deposits: 2, withdrawals: 1 } };
    expect(bridge).toMatchObject({ ...totals, destinationChain: "Polygon" });
    expect(chainBreakdown).toMatchObject({ Ethereum: totals, Polygon: totals });
  });

  test("is not mirrored in day stats", async () => {
    expect(await api.get(`/bridgedaystats/${time}/polygon?id=1`)).toMatchObject({ totalWithdrawnUSD: 0 });
    expect(await api.get(`/bridgedaystats/${time}/all`)).toMatchObject({ totalDepositedUSD: 105, date: YESTERDAY });
  });

  test("is listed first, before the idle, with its destination among its chains", async () => {
    const { bridges, dataUpdatedAt } = await api.get("/bridges");
    expect(bridges).toMatchObject([
      { id: 1, chains: ["Ethereum", "Polygon"], defillamaId: "240", slug: "polygon-pos-bridge" },
      { id: 2, destinationChain: "false" },
      { id: 3, monthlyVolume: 0 },
    ]);
    expect(dataUpdatedAt).toBe("2026-03-30T20:00:00.000Z");
  });

  test("gives each chain of a breakdown its own 24 hours", async () => {
    const { chainBreakdown } = await api.get("/bridge/2");
    expect(chainBreakdown).toMatchObject({ Polygon: { last24hVolume: 2.5 }, Ethereum: { last24hVolume: 0 } });
  });

  test("is compared in the order asked, with chains that have no data named as typed", async () => {
    expect(await api.get("/netflows/compare?period=week&chains=AVAX, polygon")).toEqual({
      period: "week",
      chains: [
        { chain: "Avalanche", net_flow: null, deposited_usd: null, withdrawn_usd: null },
        { chain: "Polygon", net_flow: -55, deposited_usd: 45, withdrawn_usd: 100 },
      ],
      missing: ["AVAX"],
    });
    const eleven = await api.get(`/netflows/compare?period=day&chains=${"polygon,".repeat(10)}base`);
    expect([eleven.chains.length, eleven.missing]).toEqual([10, undefined]);
  });

  test("is found by slug, by name and by its destination", async () => {
    const { bridge, dailyVolumes } = await api.get("/bridgevolume/slug/polygon-pos-bridge");
    expect([bridge.bridgeDbName, dailyVolumes]).toEqual(["polygon", await api.get("/bridgevolume/all?id=1")]);
    const ids = async (query) => (await api.get(`/bridge-search?${query}`)).map(({ id }) => id);
    expect(await ids("q=BRIDGE")).toEqual([1, 3]);
    expect(await ids("chain=polygon")).toEqual([1, 2]);
    expect(await ids("q=bridge&chain=polygon")).toEqual([1]);
  });
});

test("a window holds a transfer on its first second, and none on the second before it or on its end", async () => {
  const edges = [THIS_HOUR, THIS_HOUR - HOUR, THIS_HOUR - DAY, ...[0, 1, 2, 7, 30, 31].map((n) => TODAY - n * DAY)];
  // Each is worth a power of two, so that no wrong set of them has the right sum.
  const samples = edges.flatMap((edge) => [edge - 1, edge]).map((time, i) => ({ time, usd: 2 ** i }));
  const usd = (from, to) => samples.reduce((sum, { time, usd }) => sum + (from <= time && time < to ? usd : 0), 0);
  const api = await install(samples);

  const days = {
    lastHourlyVolume: usd(THIS_HOUR - HOUR, THIS_HOUR) / 2,
    lastDailyVolume: usd(YESTERDAY, TODAY) / 2,
    dayBeforeLastVolume: usd(TODAY - 2 * DAY, YESTERDAY) / 2,
    weeklyVolume: usd(TODAY - 7 * DAY, TODAY) / 2,
    monthlyVolume: usd(TODAY - 30 * DAY, TODAY) / 2,
  };
  const last24h = usd(THIS_HOUR - DAY, THIS_HOUR);
  expect((await api.get("/bridges")).bridges[0]).toMatchObject({
    ...days,
    last24hVolume: last24h / 2,
    volumePrevDay: last24h / 2,
    volumePrev2Day: days.dayBeforeLastVolume,
  });
  expect(await api.get("/bridge/2")).toMatchObject({ ...days, currentDayVolume: usd(TODAY, NOW) / 2 });

  const netFlow = async (period) => Number((await api.get(`/netflows/${period}`))[0].net_flow);
  expect(await netFlow("day")).toBe(last24h);
  expect(await netFlow("week")).toBe(usd(TODAY - 7 * DAY, TODAY));
  expect(await netFlow("month")).toBe(usd(Date.parse("2026-02-28") / 1000, TODAY));

  for (const [hours, span] of [
    [24, DAY],
    [0, HOUR],
    [999, 7 * DAY],
  ]) {
    const stats = await api.get(`/bridgedaystats/1700000000/all?rollingHours=${hours}`);
    const total = usd(THIS_HOUR - span, THIS_HOUR);
    expect(stats).toMatchObject({ date: 1699920000, totalDepositedUSD: total });
    expect(Object.values(stats.totalAddressDeposited)).toMatchObject([{ usdValue: total }]);
  }
});

test("windows move with the clock while no data arrives", async () => {
  const api = await install([{ time: THIS_HOUR + 5, usd: 10 }]);
  const seen = async (time) => {
    clock.now = time;
    const bridge = (await api.get("/bridges")).bridges.find(({ id }) => id === 2);
    const days = (await api.get("/bridgevolume/all")).length;
    return [bridge.lastHourlyVolume, bridge.last24hVolume, bridge.lastDailyVolume, bridge.weeklyVolume, days];
  };
  expect(await seen(THIS_HOUR + HOUR - 0.01)).toEqual([0, 0, 0, 0, 1]);
  expect(await seen(THIS_HOUR + HOUR)).toEqual([5, 5, 0, 0, 1]);
  expect(await seen(TODAY + DAY)).toEqual([0, 5, 5, 5, 2]);
  expect(await seen(TODAY + 2 * DAY)).toEqual([0, 0, 0, 5, 3]);
  expect(await seen(TODAY + 8 * DAY)).toEqual([0, 0, 0, 0, 9]);
});

test("a series has its idle days, starts no earlier than September 2022 and is the same by any spelling", async () => {
  const api = await install([
    { chain: "avax", time: Date.parse("2022-08-31T23:59:59Z") / 1000, usd: 9 },
    { chain: "avax", time: TODAY - 3 * DAY, usd: 0.1 },
    { chain: "avax", time: TODAY - 3 * DAY, usd: 0.2, countsAs: 4 },
    { chain: "avax", time: YESTERDAY, usd: null },
    { chain: "avax", time: YESTERDAY, usd: 50, status: "reorged" },
  ]);
  const expected = [
    point(TODAY - 3 * DAY, 0.3, 0, 5, 0),
    point(TODAY - 2 * DAY, 0, 0, 0, 0),
    point(YESTERDAY, 0, 0, 1, 0),
    point(TODAY, 0, 0, 0, 0),
  ];
  for (const name of ["avax", "Avalanche", "%20AVAX"]) expect(await api.get(`/bridgevolume/${name}`)).toEqual(expected);
  for (const name of ["base", "atlantis", "constructor"]) expect(await api.get(`/bridgevolume/${name}`)).toEqual([]);
});

test("every chain's display name leads back to that chain", () => {
  expect(chains.filter(({ key }) => keyOf(nameOf(key)) !== key)).toEqual([]);
});

test("a new stream, a new block and late data for a closed day each show within a second", async () => {
  const api = await install();
  const totals = async () => [
    (await api.get("/bridgevolume/all")).reduce((sum, day) => sum + day.depositUSD, 0),
    (await api.get("/bridge/2")).weeklyVolume,
  ];
  expect(await totals()).toEqual([0, 0]);
  expect((await api.get("/bridges")).dataUpdatedAt).toBeNull();
  await api.add([{ time: NOW, usd: 1 }]);
  expect(await totals()).toEqual([1, 0]);
  await api.add([{ time: NOW, usd: 2 }]);
  expect(await totals()).toEqual([3, 0]);
  await api.add([{ time: TODAY - 5 * DAY, usd: 4 }]);
  expect(await totals()).toEqual([7, 2]);
});

test("a net flow keeps digits that a double would lose, and is 0 when it is nothing", async () => {
  const api = await install([
    { time: YESTERDAY, usd: 9_000_000_000 },
    { time: YESTERDAY, usd: 0.00000001 },
    { chain: "avax", time: YESTERDAY, usd: 2.5 },
    { chain: "avax", time: YESTERDAY, usd: 2.5, isDeposit: false },
  ]);
  expect((await api.get("/netflows/week")).map((chain) => chain.net_flow)).toEqual(["9000000000.00000001", "0"]);
});

describe("day stats", () => {
  test("rank 30 tokens and addresses, and total all of them", async () => {
    const many = Array.from({ length: 35 }, (_, i) => ({
      time: YESTERDAY + i,
      usd: i + 1,
      token: { address: address(100 + i) },
      from: address(200 + i),
    }));
    const api = await install([...many, { time: TODAY - 1, usd: null, isDeposit: false, to: address(7), amount: 3n }]);
    const stats = await api.get(`/bridgedaystats/${YESTERDAY + 5}/Ethereum`);
    const top = many.toReversed().slice(0, 30);
    expect(stats).toMatchObject({ totalDepositedUSD: 630, totalDepositTxs: 35, totalWithdrawalTxs: 1 });
    expect(Object.keys(stats.totalTokensDeposited)).toEqual(top.map(({ token }) => `ethereum:${token.address}`));
    expect(Object.values(stats.totalTokensDeposited)[0]).toMatchObject({ usdValue: 35, symbol: "", decimals: 0 });
    expect(Object.keys(stats.totalAddressDeposited)).toEqual(top.map(({ from }) => `ethereum:${from}`));
    expect(stats.totalAddressWithdrawn).toEqual({ [`ethereum:${address(7)}`]: { usdValue: 0, txs: 1 } });
    expect(stats.totalTokensWithdrawn).toEqual({
      [`ethereum:${USDC.address}`]: { amount: "3", usdValue: 0, symbol: "USDC", decimals: 6 },
    });
  });

  test("add tokens that share a price but not their decimals in one unit", async () => {
    const pool = { address: address(9), symbol: "USDC", decimals: 2, priceKey: `ethereum:${USDC.address}` };
    const api = await install([
      { time: NOW, usd: 1, amount: 1_000_000n },
      { time: NOW, usd: 2, amount: 200n, token: pool },
    ]);
    expect((await api.get(`/bridgedaystats/${NOW}/all`)).totalTokensDeposited).toEqual({
      [pool.priceKey]: { amount: "3000000", usdValue: 3, symbol: "USDC", decimals: 6 },
    });
  });

  test("take addresses from the rollup only for whole days that have not changed since", async () => {
    const api = await install([
      { time: YESTERDAY + HOUR, usd: 1 },
      { time: YESTERDAY + 20 * HOUR, usd: 2 },
      { bridge: "polygon", time: YESTERDAY + 20 * HOUR, usd: 4 },
    ]);
    await api.rollUp();
    const senders = async (query = "") =>
      Object.values((await api.get(`/bridgedaystats/${YESTERDAY}/all${query}`)).totalAddressDeposited);
    expect(await senders()).toEqual([{ usdValue: 7, txs: 3 }]);
    expect(await senders("?rollingHours=24")).toEqual([{ usdValue: 6, txs: 2 }]);
    await api.add([{ time: YESTERDAY + 21 * HOUR, usd: 8 }]);
    expect(await senders()).toEqual([{ usdValue: 15, txs: 4 }]);
  });
});

test("the operators' routes report blocks, stale streams and log queries", async () => {
  const api = await install([
    { time: TODAY - 40 * DAY, position: 5 },
    { time: TODAY - 2 * DAY, position: 90 },
    { chain: "avax", time: TODAY - 2 * DAY - 1, position: 7 },
  ]);
  expect(await api.get("/lastblocks")).toMatchObject({
    "ferry-ethereum": { startBlock: 5, endBlock: 90 },
    "idle-base": { startBlock: null, endBlock: null },
  });
  const never = (chain) => ({ chain, staleDays: 7 });
  expect(await api.get("/stale-bridges")).toEqual({
    thresholdDays: 3,
    staleCount: 5,
    bridges: {
      polygon: [never("ethereum")],
      ferry: [{ chain: "avax", staleDays: 3 }, never("polygon"), never("tron")],
      idle: [never("base")],
    },
  });
  await api.sql`insert into bridges.rpc_usage values
    (to_timestamp(${TODAY}), 'avax', 'ferry', 'eth_getLogs', 3, 0), (to_timestamp(${TODAY}), 'avax', '', 'eth_getLogs', 8, 0),
    (to_timestamp(${TODAY}), 'avax', '', 'eth_call', 50, 0), (to_timestamp(${YESTERDAY}), 'base', 'idle', 'eth_getLogs', 99, 0)`;
  expect(await api.get("/top-getlogs")).toEqual([
    { key: "all:avax", count: 8 },
    { key: "ferry:avax", count: 3 },
  ]);
});
