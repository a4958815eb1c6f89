import { existsSync, readFileSync } from "node:fs";
import { DefiLlama } from "@defillama/api";
import { afterEach, beforeAll, describe, expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { z } from "zod";
import { DAY, HOUR } from "../../src/model/time.js";
import { install, type Installation, NOW, TODAY } from "./installation.js";
import { address, hash, USDC } from "./samples.js";

const TRON_USER = "TT3kgJohTQJNKDUWwTxtRDMHNNWNvNG3i4";
const USER = "0x00000000000000000000000000000000abcdef12";

describe("a few transfers", () => {
  let api: Installation;
  beforeAll(async () => {
    api = await install([
      { time: NOW - 7 * DAY - 1, usd: 1 },
      { time: NOW - 7 * DAY, usd: 2, from: USER },
      { time: NOW - 60, usd: 3, bridge: "polygon", isDeposit: false },
      { time: NOW - 50, usd: 4, bridge: "polygon", to: USER },
      { time: NOW - 40, usd: 5, chain: "polygon", from: USER },
      { time: NOW - 30, usd: 6, chain: "polygon", isDeposit: false },
      { time: NOW - 20, usd: 7, chain: "tron", from: TRON_USER },
      { time: NOW - 15, usd: 8, status: "reorged" },
      { time: NOW - 10, usd: 10_000.5, chain: "avax", position: 77, txHash: hash(1), amount: 10n ** 30n },
      { time: NOW - 5, usd: null, chain: "avax" },
    ]);
  });

  test.each([
    ["all", [null, 10_000.5, 7, 6, 5, 4, 3, 2]],
    ["1", [4, 3]],
    [`all?starttimestamp=${NOW - 50}&endtimestamp=${NOW - 30}`, [6, 5, 4]],
    [`all?startTimestamp=0&endTimestamp=${NOW - 61}`, [2, 1]],
    ["all?endtimestamp=0&chain=Polygon", [6, 5, 4, 3]],
    ["all?sourcechain=polygon", [5, 3]],
    ["all?sourceChain=Avalanche&limit=1", [null]],
    ["all?chain=atlantis", []],
    [`all?address=Ethereum:${USER.toUpperCase()}`, [4, 2]],
    [`all?address=ethereum:${USER}&limit=1&chain=`, [4]],
    [`2?address=tron:${TRON_USER.toLowerCase()}`, [7]],
    [`all?address=ethereum:0x1${USER.slice(3)}`, []],
  ])("/transactions/%s lists those worth %j", async (path, values) => {
    const rows = await api.get(`/transactions/${path}`);
    expect(rows.map((row) => row.usd_value)).toEqual(values.map((value) => value && String(value)));
  });

  test("a row is spelled as bridges-server spelled it", async () => {
    const [, row] = await api.get("/transactions/2?chain=avax");
    expect(row).toEqual({
      tx_hash: hash(1),
      ts: "2026-03-31T12:29:50.000Z",
      tx_block: 77,
      tx_from: address(1),
      tx_to: address(2),
      token: USDC.address,
      amount: String(10n ** 30n),
      is_usd_volume: false,
      is_deposit: true,
      chain: "avax",
      bridge_name: "ferry",
      usd_value: "10000.5",
    });
    const [, leaving] = await api.get("/transactions/2?sourcechain=Avalanche");
    expect(leaving).toEqual({ ...row, is_deposit: undefined, sourceChain: "avalanche" });
    expect(await api.get("/largetransactions/avalanche")).toEqual([
      {
        date: NOW - 10,
        txHash: `avax:${hash(1)}`,
        from: address(1),
        to: address(2),
        token: `avax:${USDC.address}`,
        symbol: "USDC",
        amount: row.amount,
        isDeposit: true,
        bridge: "Swift Ferry",
        chain: "avax",
        usdValue: "10000.5",
      },
    ]);
  });

  describe("DefiLlama's own client", () => {
    const GATEWAY = "https://pro-api.llama.fi/test/bridges";
    const realFetch = fetch;
    afterEach(() => void (globalThis.fetch = realFetch));

    test("gets its answers and its errors", async () => {
      globalThis.fetch = jest.fn((url, init) => realFetch(api.url + String(url).slice(GATEWAY.length), init));
      const { bridges } = new DefiLlama({ apiKey: "test" });
      expect((await bridges.getAll({ includeChains: true })).chains).toHaveLength(5);
      expect(await bridges.getById(1)).toMatchObject({ currentDayVolume: 3.5 });
      expect((await bridges.getVolumeByChain("Polygon")).at(-1)).toMatchObject({ depositUSD: 8, withdrawUSD: 10 });
      expect(await bridges.getDayStats(NOW, "Tron")).toMatchObject({ totalDepositedUSD: 7 });
      const options = { startTimestamp: 1, endTimestamp: NOW, sourceChain: "ethereum", limit: 5 };
      expect(await bridges.getTransactions(2, { ...options, address: `ethereum:${USER}` })).toMatchObject([
        { usd_value: "2" },
      ]);
      await expect(bridges.getById(999)).rejects.toMatchObject({ statusCode: 400 });
    });
  });

  const shapes = new URL("../../../shared/reference/api-shapes.json", import.meta.url);
  (existsSync(shapes) ? test : test.skip)("replies fit bridges-server's schemas (needs ../shared)", async () => {
    const values = { id: "2", chain: "all", slug: "swift-ferry", timestamp: NOW, period: "week" };
    const queries = { "/netflows/compare": "?period=day&chains=ethereum,base", "/bridge-search": "?q=i" };
    for (const [route, schema] of Object.entries(JSON.parse(readFileSync(shapes, "utf8")))) {
      const body = await api.get(route.replace(/:(\w+)/g, (_, name) => values[name]) + (queries[route] ?? ""));
      expect([route, z.fromJSONSchema(schema).safeParse(body).error]).toEqual([route, undefined]);
    }
  });
});

describe("transfers over a year, many in the same second", () => {
  const times = fc
    .tuple(fc.nat(365), fc.constantFrom(0, 1, HOUR - 1, HOUR, 5 * HOUR + 7, DAY - 1))
    .map(([days, seconds]) => TODAY - (days + 1) * DAY + seconds);
  const groups = fc.sample(
    fc.record({
      time: times,
      bridge: fc.constantFrom("polygon", "ferry"),
      values: fc.array(fc.constantFrom(5, 10_000, 10_000.01, 50_000), { minLength: 1, maxLength: 4 }),
    }),
    { seed: 1, numRuns: 150 },
  );
  const samples = groups
    .flatMap(({ values, ...group }) => values.map((usd) => ({ ...group, usd })))
    .map((sample, i) => ({ ...sample, txHash: hash(i) }));
  let api: Installation;
  beforeAll(async () => void (api = await install(samples)));

  test.each([1, 7, 10_000])("pages of %i hold each one once, newest first", async (limit) => {
    const wanted = samples.filter(({ bridge }) => limit > 1 || bridge === "polygon");
    const rows = [];
    for (let cursor = ""; cursor !== null;) {
      const id = limit > 1 ? "all" : 1;
      const response = await api.request(`/transactions/${id}?starttimestamp=0&limit=${limit}&cursor=${cursor}`);
      rows.push(...(await response.json()));
      cursor = response.headers.get("x-next-cursor");
      expect(response.headers.get("x-has-more")).toBe(String(rows.length < wanted.length));
      expect(response.headers.get("cache-control")).toBe("no-store");
    }
    expect(rows.map((row) => row.tx_hash).sort()).toEqual(wanted.map(({ txHash }) => txHash).sort());
    expect(rows.map((row) => row.ts)).toEqual(
      rows
        .map((row) => row.ts)
        .sort()
        .reverse(),
    );
  });

  test("any page of large ones in any window is that part of the whole list", async () => {
    const all = await api.get("/largetransactions/all");
    const large = samples.filter(({ usd }) => usd > 10_000);
    expect(all.map((row) => row.txHash).sort()).toEqual(large.map(({ txHash }) => `ethereum:${txHash}`).sort());

    const edge = fc.tuple(fc.constantFrom(...large), fc.constantFrom(-1, 0, 1)).map(([{ time }, by]) => time + by);
    const window = fc.oneof(
      fc.tuple(edge, edge),
      fc.tuple(edge, fc.constantFrom(0, 1, HOUR, DAY)).map(([from, length]) => [from, from + length]),
    );
    const pages = fc.asyncProperty(window, fc.nat(60), fc.boolean(), async ([from, to], skip, isMirror) => {
      const wanted = all.filter((row) => from <= row.date && row.date <= to && (!isMirror || /PoS/.test(row.bridge)));
      const offset = skip % (wanted.length + 2);
      const query = `starttimestamp=${from}&endtimestamp=${to}&limit=5&offset=${offset}`;
      expect(await api.get(`/v2/largetransactions/${isMirror ? "polygon" : "all"}?${query}`)).toEqual({
        total: wanted.length,
        limit: 5,
        offset,
        transactions: wanted.slice(offset, offset + 5),
      });
    });
    await fc.assert(pages, { seed: 1, numRuns: 80 });
  });
});
