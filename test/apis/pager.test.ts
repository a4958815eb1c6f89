import { describe, expect, test } from "@jest/globals";
import relay from "../../adapters/relay.js";
import teleporter from "../../adapters/teleporter.js";
import { troublesOf } from "../../src/delivery/troubles.js";
import { at, defineBridge, dollars, fromApi, tokensIn, z } from "../../src/kit/index.js";
import { DAY, dayOf, END_OF_TIME, HOUR, isoOf, MINUTE } from "../../src/model/time.js";
import { Registry } from "../../src/registry/registry.js";
import { readSettings } from "../../src/runtime/settings.js";
import { startApi } from "../../src/api/server.js";
import { estimate } from "../../src/ingest/estimate.js";
import { priceAwaited } from "../../src/ingest/pricing.js";
import { setPaused } from "../../src/store/control.js";
import { openIncidents, unresolvedIncidents } from "../../src/store/incidents.js";
import { totalsHold } from "../../src/store/rollups.js";
import { pruneShelves } from "../../src/store/shelf.js";
import { streamStatuses } from "../../src/store/status.js";
import { loadStream, reportFailure } from "../../src/store/streams.js";
import { eventually } from "../support/waiting.js";
import {
  glacierApi,
  icmMessage,
  ingestOf,
  NOW,
  relayApi,
  relayRequest,
  serveApi,
  setClock,
  settingsFor,
  USDC,
} from "./doubles.js";

const OLD = dayOf(NOW) - 10 * DAY;
const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const coverage = async (sql) => [...(await sql`select from bridges.coverage`)];

async function relayWith(requests, environment = {}) {
  const api = await serveApi(relayApi(requests, 3));
  return { api, it: await ingestOf(relay, { ...settingsFor("RELAY", api.url), ...environment }) };
}

async function expectFairEstimate(api, it, bridge, chain, from, to) {
  const request = { bridges: [bridge], chain, from: { time: from }, to: { time: to } };
  const { calls, callsSpent } = await estimate(it.services, request);
  await it.backfill(chain, from, to);
  expect(Math.abs(calls / api.calls.length - 1)).toBeLessThan(0.35);
  expect(callsSpent).toBeLessThan(api.calls.length / 3);
}

describe("an API that takes windows", () => {
  test("is estimated from a few of them", async () => {
    const { api, it } = await relayWith(times(300, (i) => relayRequest(i, OLD + i * 5 * MINUTE)));
    await expectFairEstimate(api, it, "relay", "ethereum", OLD, OLD + DAY);
  });

  test("stores each record once across pages and window edges, priced by its chain's decimals", async () => {
    const { it } = await relayWith(times(31, (i) => relayRequest(i, OLD + i * MINUTE)));
    await it.backfill("ethereum", OLD, OLD + 30 * MINUTE);
    await priceAwaited(it.services, await loadStream(it.sql, { bridge: "relay", chain: "ethereum" }));
    const [row] = await it.sql`
      select count(*)::int, count(distinct tx_hash)::int as hashes, round(sum(usd_value))::int as usd,
        max(block_number) as block, min(status) as status from bridges.transfers`;
    expect(row).toEqual({ count: 30, hashes: 30, usd: 30, block: null, status: "finalized" });
  });

  test("47 chains, cutting their ranges differently, make the requests that one makes", async () => {
    const requests = times(20, (i) => relayRequest(i, OLD + i * MINUTE));
    const [one, all] = [await relayWith(requests), await relayWith(requests)];
    await one.it.backfill("base", OLD, OLD + 20 * MINUTE);
    await Promise.all(
      relay.chains.map((chain, i) => all.it.backfill(chain, OLD, OLD + 20 * MINUTE, { pace: 300 + i })),
    );
    expect(all.api.calls.map(({ url }) => url)).toEqual(one.api.calls.map(({ url }) => url));
    expect([relay.chains.length, one.api.calls.length, (await all.it.rows()).length]).toEqual([47, 8, 40]);

    all.it.restart();
    await all.it.sql`update bridges.streams set covered = '{}', settled = '{}'`;
    await all.it.backfill("base", OLD, OLD + 20 * MINUTE);
    expect(all.api.calls).toHaveLength(8);
  });

  test("goes on past an empty page that has a cursor, and waits out a 429", async () => {
    const { api, it } = await relayWith([relayRequest(1, OLD)]);
    api.mischief = (_, response) =>
      api.calls.length === 1
        ? response.status(429).set("retry-after", "1").json({ message: "slow down" })
        : api.calls.length === 2 && response.json({ requests: [], continuation: "0" });
    await it.backfill("ethereum", OLD, OLD + MINUTE);
    expect([api.calls.length, (await it.rows()).length]).toEqual([3, 1]);
  });

  test.each([
    ["an error in a 200", 200, { message: "try later" }, "unavailable", /wrong shape: requests/],
    ["a record without its time", 200, { requests: [{ id: "a", status: "x" }] }, "unavailable", /requests.0.createdAt/],
    ["a cursor that never moves", 200, { requests: [], continuation: "a" }, "unavailable", /circle/],
    ["records of another time", 200, { requests: [relayRequest(1, NOW)] }, "unavailable", /outside the window/],
    ["lost history", 410, { message: "gone" }, "history-gone", /HTTP 410/],
    ["a refused key", 401, { message: "key-of-the-test is wrong" }, "misconfigured", /401 … is wrong.*RELAY_API_KEY/],
  ])("%s is a failure that covers nothing, and is not tried by each chain", async (_, status, body, kind, message) => {
    const { api, it } = await relayWith([]);
    api.mischief = (_, response) => response.status(status).json(body);
    const failures = await Promise.all(
      ["ethereum", "base", "bsc", "avax"].map((chain) => it.backfill(chain, OLD, OLD + MINUTE).catch((e) => e)),
    );
    expect(failures).toMatchObject(times(4, () => ({ kind, message: expect.stringMatching(message) })));
    expect(await coverage(it.sql)).toEqual([]);
    expect(api.calls.length).toBeLessThanOrEqual(2);
  });

  test("a follower takes in changes after five minutes, after an hour and when they settle", async () => {
    const sent = NOW - 2 * MINUTE;
    const requests = times(3, (i) => relayRequest(i, sent, { status: "pending", amount: i + 1 }));
    const { it } = await relayWith(requests);
    const at = async (time) => {
      setClock(time);
      for (const chain of ["ethereum", "base"]) await it.follow(chain, sent);
      return (await it.rows()).map(({ chain, amount, status }) => `${chain} ${amount} ${status}`);
    };
    expect(await at(NOW)).toEqual(["ethereum 1 confirming", "ethereum 2 confirming", "ethereum 3 confirming"]);
    const [{ id }] = await it.sql`select id from bridges.transfers where amount = 1`;

    requests[0] = relayRequest(0, sent, { amount: 1 });
    expect(await at(NOW + 5 * MINUTE)).toContain("base 1 confirming");

    requests[1] = relayRequest(1, sent, { status: "refund", amount: 2 });
    requests[0].data.outTxs[0].txHash = "replaced";
    expect(await at(NOW + HOUR)).toEqual(["ethereum 1 confirming", "ethereum 3 confirming", "base 1 confirming"]);

    requests[2] = relayRequest(2, sent, { amount: 3 });
    setClock(NOW + 2 * DAY);
    for (const chain of ["ethereum", "base"]) await it.backfill(chain, sent, sent + 1);
    expect((await it.rows()).map(({ status }) => status)).toEqual(times(4, () => "finalized"));
    expect([
      ...(await it.sql`select tx_hash from bridges.transfers where id = ${id} or chain = 'base' order by 1`),
    ]).toEqual([{ txHash: "in-0" }, { txHash: "out-2" }, { txHash: "replaced" }]);
  });

  test("a reindex asks the API again, and keeps the rows of history that it has lost", async () => {
    const requests = [relayRequest(1, OLD, { amount: 1 }), relayRequest(2, OLD + 1, { amount: 2 })];
    const { it } = await relayWith(requests);
    await it.backfill("ethereum", OLD, OLD + MINUTE);
    requests[1] = relayRequest(2, OLD + 1, { amount: 5 });
    await it.backfill("ethereum", OLD, OLD + MINUTE, { reindex: true });
    expect((await it.rows()).map(({ amount }) => amount)).toEqual(["1", "5"]);

    setClock(NOW + 4 * DAY);
    await pruneShelves(it.sql);
    expect(await it.sql`select from bridges.api_records`).toHaveLength(0);
    await it.backfill("base", OLD, OLD + MINUTE);
    expect(await it.rows()).toHaveLength(4);

    setClock(NOW + 8 * DAY);
    await pruneShelves(it.sql);
    requests.length = 0;
    await it.backfill("ethereum", OLD, OLD + MINUTE, { reindex: true });
    expect(await it.rows()).toHaveLength(4);
  });

  test("a pause stops a stream that is waiting for a page", async () => {
    const { api, it } = await relayWith([]);
    const waiting = [];
    api.mischief = async (_, response) => {
      waiting.push(response);
      await setPaused(it.sql, [{ bridge: "relay", chain: "base" }], true, { by: "the test" });
    };
    await expect(it.backfill("base", OLD, OLD + HOUR)).rejects.toMatchObject({ kind: "paused" });
    api.mischief = () => false;
    for (const response of waiting) response.json({ requests: [] });
    await eventually(async () => expect(await it.sql`select from bridges.api_listed`).not.toHaveLength(0));
    expect(await coverage(it.sql)).toEqual([]);
  });

  test("without its key it is a named fault, with no request, no coverage and one alert", async () => {
    const { api, it } = await relayWith([], { RELAY_API_KEY: " " });
    for (const chain of ["base", "bsc"]) {
      const { kind, message } = await it.follow(chain).catch((error) => error);
      expect([kind, message]).toEqual(["key-missing", expect.stringContaining("Set RELAY_API_KEY")]);
      await reportFailure(it.sql, { bridge: "relay", chain }, { kind, message, position: undefined });
    }
    expect([api.calls, await coverage(it.sql)]).toEqual([[], []]);
    // PostgreSQL dates the failure by its own clock.
    setClock(END_OF_TIME);
    await openIncidents(it.sql, troublesOf(await streamStatuses(it.sql), 0));
    expect([...(await unresolvedIncidents(it.sql))]).toMatchObject([{ kind: "failing", subject: "relay's API" }]);
  });
});

describe("a feed that takes no times", () => {
  async function glacierWith(messages) {
    const api = await serveApi(glacierApi(messages, 4));
    return { api, it: await ingestOf(teleporter, settingsFor("GLACIER", api.url)) };
  }

  test("is estimated from its newest pages", async () => {
    const { api, it } = await glacierWith(times(300, (i) => icmMessage(i, NOW - 600 * (i + 1))));
    await expectFairEstimate(api, it, "teleporter", "beam", NOW - 2 * DAY, NOW - DAY);
  });

  test("is walked once for all chains, also where one second fills several pages", async () => {
    const messages = times(30, (i) => icmMessage(i, OLD + (i < 15 ? 100 : 100 * i)));
    const { api, it } = await glacierWith([...messages, icmMessage(99, OLD - DAY)]);
    const chains = teleporter.chains.filter((chain) => chain !== "avax");
    await Promise.all(chains.map((chain) => it.backfill(chain, OLD, OLD + HOUR)));
    expect([api.calls.length, (await it.rows()).length]).toEqual([8, 60]);
  });

  test("a follower finds a delivery that came later", async () => {
    const messages = times(9, (i) => icmMessage(i, NOW - 100 - 200 * i, { isDelivered: false }));
    const { it } = await glacierWith(messages);
    await it.follow("beam", NOW - 400);
    expect(await it.rows()).toEqual([]);
    messages[0] = icmMessage(0, NOW - 100);
    setClock(NOW + 6 * MINUTE);
    await it.follow("beam");
    expect(await it.rows()).toEqual([{ chain: "beam", isDeposit: false, amount: "0", status: "confirming" }]);
  });

  test("what lies before its end is lost history, not zero", async () => {
    const { it } = await glacierWith([icmMessage(1, OLD + HOUR)]);
    await expect(it.backfill("dfk", OLD, OLD + DAY)).rejects.toMatchObject({
      kind: "history-gone",
      message: expect.stringContaining(`nothing before ${isoOf(OLD + HOUR)}`),
    });
    expect(await coverage(it.sql)).toEqual([]);
    await it.backfill("dfk", OLD + HOUR, OLD + DAY);
    expect(await it.rows()).toHaveLength(1);
  });

  test("an expired cursor is dropped, an empty page is passed, and nothing is lost", async () => {
    const { api, it } = await glacierWith(times(12, (i) => icmMessage(i, OLD + 100 * i)));
    api.mischief = (_, response) =>
      api.calls.length === 2
        ? response.status(400).json({ message: "Invalid page token" })
        : api.calls.length === 3 && response.json({ messages: [], nextPageToken: "from-the-top" });
    await expect(it.backfill("dfk", OLD, OLD + HOUR)).rejects.toThrow(/no longer takes its own cursor/);
    it.restart();
    await it.backfill("dfk", OLD, OLD + HOUR);
    expect(await it.rows()).toHaveLength(12);
  });

  test("a page out of order is a failure", async () => {
    const { api, it } = await glacierWith([]);
    api.mischief = (_, response) => response.json({ messages: [icmMessage(1, OLD), icmMessage(2, OLD + 1)] });
    await expect(it.backfill("dfk", OLD, OLD + HOUR)).rejects.toThrow(/not newest first/);
  });
});

describe("an API of sums in dollars", () => {
  const row = z.object({ time: z.number(), usd: dollars.optional(), units: z.number().optional(), count: z.number() });
  const watches = fromApi(["ethereum"], {
    ...{ name: "SUMS", path: "/sums", requestsAMinute: 60, settlesAfter: DAY, window: DAY },
    query: () => ({}),
    paging: { by: "cursor", parameter: "cursor" },
    page: z.array(row).transform((records) => ({ records })),
    identify: ({ time }) => ({ id: String(time), time }),
    legs: ({ time, usd, units, count }) => [
      {
        ...{ chain: "ethereum", isDeposit: true, txHash: `sum-${time}`, token: USDC[1], from: "someone" },
        ...{ usd, amount: units && BigInt(units), countsAs: count },
      },
    ],
  });
  const facts = { id: 10001, name: "sums", displayName: "Sums", url: "", icon: "" };
  const sums = defineBridge({ ...facts, watches });

  test("cannot share a chain with another watch", () => {
    expect(() => defineBridge({ ...facts, watches: [watches, at({ ethereum: USDC[1] }, tokensIn())] })).toThrow(
      /twice/,
    );
  });

  test("adds dollars to dollars and counts to counts, in totals, after repricing and in the API", async () => {
    const rows = [
      { time: OLD + 1, usd: "1250.75", count: 7 },
      { time: OLD + 2, units: 2_000_000, count: 1 },
      { time: OLD + 3, count: 2 },
    ];
    const server = await serveApi(() => rows);
    const it = await ingestOf(sums, settingsFor("SUMS", server.url));
    await it.backfill("ethereum", OLD, OLD + HOUR);
    const stream = await loadStream(it.sql, { bridge: "sums", chain: "ethereum" });
    await it.sql`insert into bridges.awaited_prices select ${stream.id}, id, to_timestamp(${OLD}) from bridges.tokens on conflict do nothing`;
    await priceAwaited(it.services, stream, { provisional: true });
    await it.sql`update bridges.streams set news_from = 0`;
    rows[0].usd = "1250.5";
    await it.backfill("ethereum", OLD, OLD + HOUR, { reindex: true });
    expect(await totalsHold(it.sql, stream.id, [OLD])).toBe(true);

    const api = await startApi({
      settings: readSettings({ PORT: "0", DB_URL: it.url }),
      registry: new Registry([sums]),
    });
    const get = async (path) => (await fetch(api.url + path)).json();
    try {
      expect(await get("/transactions/10001?starttimestamp=1")).toMatchObject([
        { token: "unknown", amount: "0", is_usd_volume: false, usd_value: null, tx_block: null },
        { token: USDC[1], amount: "2000000", is_usd_volume: false, tx_block: null },
        { token: USDC[1], amount: "1250.5", is_usd_volume: true, usd_value: "1250.5", tx_block: null },
      ]);
      const day = await get(`/bridgedaystats/${OLD}/ethereum`);
      expect(day).toMatchObject({ totalDepositedUSD: expect.closeTo(1252.5, 1), totalDepositTxs: 10 });
      expect(day.totalTokensDeposited[`ethereum:${USDC[1]}`]).toMatchObject({ amount: "2000000", symbol: "USDC" });
      expect((await get("/v1/transfers")).data[2]).toMatchObject({ block: null, isUsdOnly: true, countsAs: 7 });
      expect((await get("/v1/streams")).data[0]).toMatchObject({
        ...{ cursor: null, transfers: 10, unpriced: 2 },
        coverage: [{ fromBlock: null, toBlock: null, times: { from: isoOf(OLD), to: isoOf(OLD + HOUR) } }],
      });
      const [event] = await it.sql`select data from bridges.outbox where data->'after'->>'usd' = '1250.5'`;
      expect(event.data.after).toMatchObject({ block: null, isUsdOnly: true });
      expect(await get("/lastblocks")).toEqual({ "sums-ethereum": { startBlock: null, endBlock: null } });
    } finally {
      await api.stop();
    }
  });
});
