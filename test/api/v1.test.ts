import { beforeAll, describe, expect, test } from "@jest/globals";
import { DAY, HOUR } from "../../src/model/time.js";
import { install, type Installation, NOW, TODAY } from "./installation.js";
import { address, hash, USDC } from "./samples.js";

const YESTERDAY = TODAY - DAY;
const JUNK = { address: address(66), symbol: '=HYPERLINK("a,b")' };
const NONE = { usd: "0", transfers: 0, unpriced: 0 };

let api: Installation;
beforeAll(async () => {
  api = await install([
    { time: TODAY - 30 * DAY, usd: 1000 },
    { time: YESTERDAY, usd: 0.1, amount: 100_000n, from: address(0xabc) },
    { time: YESTERDAY + HOUR, usd: 0.2, amount: 200_000n, bridge: "polygon" },
    { time: YESTERDAY + HOUR + 1, usd: null, token: JUNK, amount: 10n ** 40n },
    { time: TODAY, usd: 20_000, chain: "avax", isDeposit: false, to: address(0xabc), txHash: hash(0xbeef) },
    { time: TODAY + 1, usd: 3, status: "reorged", txHash: hash(0xdead) },
    { time: NOW, usd: 4, status: "confirming", farChain: "base", messageKey: hash(5), txHash: hash(6), position: 1e9 },
  ]);
});

async function allPages(path: string) {
  const rows = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await api.get(`${path}&cursor=${cursor}`);
    expect(page.data).not.toEqual([]);
    rows.push(...page.data);
    cursor = page.nextCursor;
  }
  return rows;
}

test.each([
  "/v1/volumes?",
  "/v1/volumes?interval=hour&from=2d&groupBy=token,bridge",
  "/v1/volumes?groupBy=chain",
  "/v1/transfers?",
  "/v1/tokens?",
])("%s gives the same in pages of one", async (path) => {
  const { data, nextCursor } = await api.get(path);
  expect([data.length > 1, nextCursor]).toEqual([true, null]);
  expect(await allPages(`${path}&limit=1`)).toEqual(data);
});

describe("volumes", () => {
  test("are exact sums of the last 30 days, not halved, with the unpriced counted beside them", async () => {
    expect((await api.get("/v1/volumes")).data).toEqual([
      { time: "2026-03-30T00:00:00Z", deposits: { usd: "0.3", transfers: 3, unpriced: 1 }, withdrawals: NONE },
      {
        time: "2026-03-31T00:00:00Z",
        deposits: { usd: "4", transfers: 1, unpriced: 0 },
        withdrawals: { usd: "20000", transfers: 1, unpriced: 0 },
      },
    ]);
  });

  test("have amounts when grouped by token", async () => {
    const { data } = await api.get("/v1/volumes?groupBy=Token&chain=Ethereum&from=2026-03-30&to=2026-03-31");
    expect(data.map((row) => [row.chain, row.token, row.deposits.amount]).sort()).toEqual([
      ["ethereum", JUNK.address, String(10n ** 40n)],
      ["ethereum", USDC.address, "300000"],
    ]);
  });

  test.each([
    ["bridge=polygon-pos-bridge", ["0.2"]],
    ["chain=polygon", []],
    ["token=usdc&chain=ethereum&to=1d", ["1000", "0.3"]],
    [`token=${JUNK.address}`, ["0"]],
    ["interval=hour", ["0", "4"]],
    ["interval=hour&from=2026-03-30T00:30Z&to=2026-03-30T01:00Z", ["0.1"]],
    ["interval=hour&from=2026-03-30T03:00+02:00&to=2026-03-30T01:00:01Z", ["0.2"]],
    ["interval=hour&from=now&to=now", ["4"]],
    ["from=0&bridge=ferry, idle", ["1000", "0.1", "4"]],
  ])("with %s have the deposits %j", async (query, deposits) => {
    expect((await api.get(`/v1/volumes?${query}`)).data.map((row) => row.deposits.usd)).toEqual(deposits);
  });
});

describe("transfers", () => {
  test.each([
    ["", ["4", "20000", null, "0.2", "0.1", "1000"]],
    ["bridge=Polygon", ["0.2"]],
    ["chain=avalanche", ["20000"]],
    [`address=${address(0xabc).toUpperCase()}`, ["20000", "0.1"]],
    [`txHash=${hash(0xbeef).slice(2)}`, ["20000"]],
    [`token=${JUNK.address}`, [null]],
    ["token=nothing", []],
    ["status=reorged,confirming", ["4", "3"]],
    ["status=confirming", ["4"]],
    ["status=reorged&token=USDC", ["3"]],
    ["direction=withdrawal", ["20000"]],
    ["minUsd=0.2&maxUsd=1000", ["4", "0.2", "1000"]],
    ["minUsd=15000", ["20000"]],
    ["from=2026-03-30&to=2026-03-31", [null, "0.2", "0.1"]],
  ])("with %s are those worth %j", async (query, values) => {
    expect((await api.get(`/v1/transfers?${query}`)).data.map((row) => row.usd)).toEqual(values);
  });

  test("carry their status, far chain and message key", async () => {
    expect((await api.get("/v1/transfers?limit=1")).data).toMatchObject([
      {
        time: "2026-03-31T12:30:00Z",
        bridge: "ferry",
        chain: "ethereum",
        block: 1e9,
        txHash: hash(6),
        status: "confirming",
        direction: "deposit",
        farChain: "base",
        messageKey: hash(5),
      },
    ]);
  });

  test("as CSV keep a symbol that looks like a formula as text", async () => {
    const response = await api.request(`/v1/transfers.csv?token=${JUNK.address}`);
    const [header, line, end] = (await response.text()).split("\r\n");
    expect(response.headers.get("content-type")).toBe("text/csv; charset=utf-8");
    expect(header).toMatch(/^id,time,bridge,.*,token,symbol,decimals,amount,usd,/);
    expect(line).toContain(`,${JUNK.address},"'=HYPERLINK(""a,b"")",,${10n ** 40n},,`);
    expect(end).toBe("");
  });

  test("as CSV are complete past the size of one read, also after exports that were abandoned", async () => {
    const many = await install(Array.from({ length: 4000 }, (_, i) => ({ time: NOW - (i % 3), txHash: hash(i) })));
    for (let i = 0; i < 6; i++) await (await many.request("/v1/transfers.csv")).body?.cancel();
    const lines = (await (await many.request("/v1/transfers.csv")).text()).trim().split("\r\n").slice(1);
    expect([lines.length, new Set(lines.map((line) => line.split(",")[5])).size]).toEqual([4000, 4000]);
  });
});

test("tokens come by volume, and those that lack a price can be asked for", async () => {
  await api.sql`
    insert into bridges.prices (token_id, hour, price, is_final)
    select id, to_timestamp(${TODAY} + n * 3600), (array[0.5, 0.0000001, null])[n], true
    from bridges.tokens, generate_series(1, 3) n where chain = 'avax'`;
  expect((await api.get("/v1/tokens?limit=9")).data).toMatchObject([
    { chain: "avax", symbol: "USDC", price: { usd: "0.0000001", time: "2026-03-31T02:00:00Z" } },
    { chain: "ethereum", symbol: "USDC", deposits: { usd: "4.3", transfers: 3 } },
    { address: JUNK.address },
  ]);
  expect((await api.get("/v1/tokens?unpriced=true")).data).toMatchObject([
    { address: JUNK.address, decimals: null, price: null, deposits: { transfers: 1, unpriced: 1 } },
  ]);
});

test("search finds bridges, chains, tokens, addresses and hashes", async () => {
  const search = (text: string) => api.get(`/v1/search?q=${encodeURIComponent(text)}`);
  const polygon = await search(" POLYGON ");
  expect([polygon.bridges[0].id, polygon.chains[0].key, polygon.chains[1].name]).toEqual([
    1,
    "polygon",
    "Polygon zkEVM",
  ]);
  expect((await search("usd")).tokens.map(({ chain }) => chain).sort()).toEqual(["avax", "ethereum"]);
  expect((await search(JUNK.address)).tokens).toMatchObject([JUNK]);
  expect((await search(address(0xabc).toUpperCase())).addresses).toMatchObject([
    { address: address(0xabc), newestTransfer: { chain: "avax" } },
  ]);
  expect((await search(hash(0xdead))).transfers).toMatchObject([{ status: "reorged" }]);
  for (const text of ["%", "_'\\", "é😀"]) expect(Object.values(await search(text)).flat()).toEqual([]);
});
