import { expect, test } from "@jest/globals";
import { joinBatch } from "../../src/ingest/joining.js";
import { DAY, HOUR, isoOf } from "../../src/model/time.js";
import { setPaused } from "../../src/store/control.js";
import { addNotice } from "../../src/store/notices.js";
import { closeDay, daysIn } from "../../src/store/rollups.js";
import { ERRORS_KEPT, reportFailure } from "../../src/store/streams.js";
import { clock, install, TODAY } from "../api/installation.js";
import { address, hash, USDC } from "../api/samples.js";

const ADMIN_TOKEN = "an-admin-token-for-tests";
const TIME = TODAY - DAY + 5 * HOUR;

const paid = (n: number, time: number) => [
  {
    time,
    bridge: "ferry",
    chain: "ethereum",
    usd: 20_000 * n,
    txHash: hash(n),
    from: address(n),
    farChain: "avax",
    messageKey: `${n}`,
  },
  {
    time: time + 60,
    bridge: "ferry",
    chain: "avax",
    isDeposit: false,
    usd: 19_000 * n,
    txHash: hash(100 + n),
    to: address(n),
    farChain: "ethereum",
    messageKey: `${n}`,
  },
];
const AROUND = [...paid(1, TIME - 3 * HOUR), ...paid(3, TIME + 8 * HOUR)];

async function installed(samples) {
  const api = await install(samples, { ADMIN_TOKEN });
  while (await joinBatch(api.sql, false));
  for (const day of await daysIn(api.sql, { from: 0, to: TODAY }, {})) await closeDay(api.sql, day);
  async function admin(method: string, path: string, body?: object) {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const reply = await api.request(path, { method, headers, body: body && JSON.stringify(body) });
    // Past the time for which the API trusts its last look at the data.
    clock.now++;
    return { status: reply.status, body: await reply.json() };
  }
  return { ...api, admin };
}

const PATHS = [
  ...[
    "/bridges",
    "/bridge/2",
    "/bridgechains",
    "/bridgevolume/all",
    "/netflows/week",
    `/bridgedaystats/${TIME}/ethereum`,
  ],
  ...[
    "/transactions/2?starttimestamp=1",
    `/largetransactions/all?starttimestamp=1`,
    "/v1/volumes",
    "/v1/tokens",
    "/v1/flows",
  ],
  ...[
    "/v1/transfers",
    "/v1/transfers.csv",
    `/v1/journeys/${hash(2)}`,
    `/v1/search?q=${hash(2)}`,
    "/v1/series?metric=active_addresses",
  ],
];

test("with no worker, every route answers as if a withheld range had never been stored, and as before once it is back", async () => {
  /** Ids and block numbers depend on the order of storing. */
  const answersOf = async ({ request }, hidden = /("(id|block|tx_block)":"?|\n)\d+|,\d+,0x/g) =>
    Object.fromEntries(
      await Promise.all(PATHS.map(async (path) => [path, (await (await request(path)).text()).replace(hidden, "")])),
    );
  const never = await answersOf(await installed(AROUND));
  const api = await installed([...AROUND, ...paid(2, TIME)].sort((a, b) => a.time - b.time));
  const [whole, exactly] = [await answersOf(api), await answersOf(api, /^/)];
  expect(PATHS.filter((path) => whole[path] === never[path])).toEqual([]);

  const held = await api.admin("POST", "/v1/withholdings", {
    bridge: " Ferry",
    from: isoOf(TIME),
    to: TIME + HOUR,
    reason: "odd",
  });
  expect(held.status).toBe(201);
  expect(await answersOf(api)).toEqual(never);
  const [stream] = (await api.get("/v1/streams?bridge=ferry&chain=ethereum")).data;
  expect(stream.withheld).toEqual([{ from: isoOf(TIME), to: isoOf(TIME + HOUR), fromBlock: null, toBlock: null }]);
  expect((await api.admin("GET", "/v1/withholdings?chain=ethereum")).body.data).toMatchObject([
    { transfers: 1, usd: "40000", by: "the API", reason: "odd" },
  ]);

  for (const { id } of held.body.data) await api.admin("DELETE", `/v1/withholdings/${id}`);
  expect(await answersOf(api, /^/)).toEqual(exactly);
});

test("a deposit whose payout is withheld is not called overdue", async () => {
  const api = await installed([...AROUND, ...paid(2, TIME)].sort((a, b) => a.time - b.time));
  await api.admin("POST", "/v1/withholdings", { bridge: "ferry", chain: "avax", from: TIME, to: TIME + HOUR });
  expect((await api.get(`/v1/journeys/${hash(2)}`)).data).toMatchObject([{ state: "unknown" }]);
});

test("a notice whose transfer is withheld says so, and shows no amount", async () => {
  const api = await installed(AROUND);
  const expected = [{ bridge: "ferry", isDeposit: true, amount: "5" }];
  await addNotice(api.sql, "ethereum", { txHash: hash(1), expected, mayChange: false }, { seconds: 600, most: 5 });
  await api.admin("POST", "/v1/withholdings", { bridge: "ferry", chain: "ethereum", fromBlock: 0 });
  expect(await api.get(`/v1/notices/ethereum/${hash(1)}`)).toMatchObject({
    status: "withheld",
    expected: [],
    transfers: [],
  });
});

test("an override shows in the tokens at once, and a wrong request names its cause", async () => {
  const api = await installed(AROUND);
  const decimals = async () => (await api.get("/v1/tokens?chain=ethereum")).data[0].decimals;
  expect(await decimals()).toBe(6);
  await api.admin("POST", "/v1/token-overrides", { chain: "Ethereum", token: "usdc", decimals: "8" });
  expect(await decimals()).toBe(8);
  expect((await api.admin("GET", "/v1/token-overrides")).body.data).toMatchObject([
    { override: { decimals: 8 }, isRepricing: true },
  ]);
  await api.admin("DELETE", `/v1/token-overrides?chain=ethereum&token=${USDC.address}`);
  expect(await decimals()).toBe(6);

  const ferry = { bridge: "ferry", chain: "avax" };
  for (const [path, body, words] of [
    ["withholdings", ferry, "Say where the range begins"],
    ["withholdings", { bridge: "ferry", fromBlock: 5 }, "A block number belongs to one chain"],
    ["withholdings", { ...ferry, from: "1h", to: "2h" }, "The range is empty"],
    ["withholdings", { ...ferry, from: "1h", fromBlock: 5 }, "not both"],
    ["dry-runs", { ...ferry, from: "8d" }, "up to 7 days or 1,000,000 blocks"],
    ["dry-runs", { ...ferry, fromBlock: 0, toBlock: 1_000_000 }, "up to 7 days"],
    ["dry-runs", { ...ferry, fromBlock: 0 }, "Give either from and to, or fromBlock and toBlock"],
  ] as const) {
    expect(await api.admin("POST", `/v1/${path}`, body)).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(words) },
    });
  }
  expect((await api.admin("DELETE", "/v1/withholdings/9")).status).toBe(404);
  for (const path of ["withholdings", "token-overrides", "log"])
    expect((await api.request(`/v1/${path}`)).status).toBe(401);
});

test("the log pages through every action and a stream's latest errors, counting those that repeat", async () => {
  const api = await installed(AROUND);
  const streams = ["avax", "ethereum"].map((chain) => ({ bridge: "ferry", chain }));
  await setPaused(api.sql, streams, true, { by: "ann", reason: "odd\r\nnumbers" });
  await setPaused(api.sql, streams, true, { by: "too late" });
  await setPaused(api.sql, streams.slice(1), false, { by: "Temporal signal" });
  for (const n of [...Array(30).keys(), 29, 15]) {
    await reportFailure(api.sql, streams[0], { kind: "unavailable", message: `error ${n}`, position: n });
  }
  const entries = [];
  for (let cursor = ""; cursor !== null;) {
    const { body } = await api.admin("GET", `/v1/log?bridge=ferry&limit=2&cursor=${cursor}`);
    entries.push(...body.data);
    cursor = body.nextCursor;
  }
  expect(entries).toHaveLength(ERRORS_KEPT + 3);
  expect(entries[0]).toMatchObject({
    kind: "error",
    reason: "error 15",
    detail: expect.stringMatching(/^block 15, 2 times since/),
  });
  expect(entries.slice(ERRORS_KEPT - 1)).toMatchObject([
    { reason: "error 10" },
    { what: "resume", chain: "ethereum", by: "Temporal signal" },
    ...Array(2).fill({ what: "pause", by: "ann", reason: "odd numbers" }),
  ]);
  expect((await api.admin("GET", "/v1/log?kind=action&chain=avax")).body.data).toHaveLength(1);
});
