import { afterAll, beforeAll, beforeEach, describe, expect, test } from "@jest/globals";
import { generateWorld } from "../../src/local/generated/world.js";
import { freePort } from "../../src/local/ports.js";
import { DAY, HOUR } from "../../src/model/time.js";
import { registerSearchAttributes, temporalClient } from "../../src/temporal/client.js";
import { startCoins, startProvider } from "../support/provider.js";
import { temporaryServers } from "../support/servers.js";
import { install, type Installation, NOW, serve, TODAY, useRealTime } from "./installation.js";

const ADMIN_TOKEN = "a-token-of-enough-length";
const KEY = "0123456789abcdef0123";

// A Temporal of its own, because no worker may pick up what these tests start.
const servers = await temporaryServers();
process.env.TEMPORAL_ADDRESS = servers.temporal.address;
const temporal = temporalClient();
await registerSearchAttributes(temporal);
afterAll(() => temporal.connection.close().then(() => servers.discard()));

async function withoutTemporal(databaseUrl: string, environment = {}) {
  process.env.TEMPORAL_ADDRESS = `127.0.0.1:${await freePort()}`;
  const api = await serve({ DB_URL: databaseUrl, ADMIN_TOKEN, ...environment });
  process.env.TEMPORAL_ADDRESS = servers.temporal.address;
  return api;
}

async function send({ request }, method: string, path: string, body?: unknown, token = ADMIN_TOKEN) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const response = await request(path, { method, body: text, headers: { authorization: `Bearer ${token}` } });
  return [response.status, await response.json()];
}

describe("streams", () => {
  let api: Installation;
  beforeAll(async () => {
    api = await install([
      { time: TODAY - 20 * DAY + HOUR, position: 110 },
      { time: TODAY - 15 * DAY + HOUR, position: 190, usd: null },
      { time: TODAY - 3 * DAY + HOUR, position: 310, countsAs: 2 },
    ]);
    await api.sql`
      update bridges.streams set covered = '{[100,200),[300,400)}', settled = '{[100,200),[300,350)}', following = true,
        follow_from = 300, head = 409, polled_at = to_timestamp(${NOW}), newest_time = to_timestamp(${NOW - 90})`;
    await api.sql`insert into bridges.rpc_usage values
      (now(), 'ethereum', 'ferry', 'eth_getLogs', 3, 1), (now() - interval '1 day', 'ethereum', '', 'eth_getLogs', 4, 0)`;
  });

  test("tell what has been read, in blocks and in time, from what has not", async () => {
    expect((await api.get("/v1/streams?bridge=ferry&chain=ethereum,avax")).data).toMatchObject([
      { chain: "avax", state: "idle", cursor: null, coverage: [], transfers: 0 },
      {
        chain: "ethereum",
        state: "following",
        cursor: 399,
        lagBlocks: 10,
        lagSeconds: 90,
        coverage: [
          { fromBlock: 100, toBlock: 199, times: { from: "2026-03-12T00:00:00Z", to: "2026-03-16T00:00:00Z" } },
          { fromBlock: 300, toBlock: 399, times: { from: "2026-03-29T00:00:00Z", to: "2026-03-31T12:28:30Z" } },
        ],
        gaps: [{ fromBlock: 200, toBlock: 299 }],
        transfers: 4,
        unpriced: 1,
      },
    ]);
  });

  test("come in pages", async () => {
    const first = await api.get("/v1/streams?limit=4");
    const second = await api.get(`/v1/streams?limit=4&cursor=${first.nextCursor}`);
    expect([[...first.data, ...second.data], second.nextCursor]).toEqual([(await api.get("/v1/streams")).data, null]);
  });

  test("are in /metrics, with all workers' calls", async () => {
    const lines = (await (await api.request("/metrics")).text()).split("\n");
    expect(lines).toEqual(
      expect.arrayContaining([
        'bridgeflow_stream_state{bridge="ferry",chain="ethereum",state="following"} 1',
        'bridgeflow_stream_lag_blocks{bridge="ferry",chain="ethereum"} 10',
        'bridgeflow_stream_gap_blocks{bridge="ferry",chain="ethereum"} 100',
        'bridgeflow_stream_transfers{bridge="ferry",chain="ethereum"} 4',
        'bridgeflow_rpc_calls_total{chain="ethereum",method="eth_getLogs"} 7',
        'bridgeflow_rpc_errors_total{chain="ethereum",method="eth_getLogs"} 1',
      ]),
    );
  });
});

describe("the operator's routes", () => {
  let api: Installation;
  beforeEach(useRealTime);
  beforeAll(async () => void (api = await install([{ time: NOW }], { ADMIN_TOKEN })));

  test.each([
    ["POST", "/v1/streams/pause"],
    ["POST", "/v1/streams/resume"],
    ["POST", "/v1/streams/stop"],
    ["POST", "/v1/backfills"],
    ["GET", "/v1/backfills"],
    ["DELETE", "/v1/backfills"],
  ])("refuse %s %s with a wrong token, and with any while none is set", async (method, path) => {
    const open = await serve({ DB_URL: api.databaseUrl });
    expect((await send(api, method, path, undefined, `${ADMIN_TOKEN}x`))[0]).toBe(401);
    expect((await api.request(path, { method })).status).toBe(401);
    expect((await send(open, method, path, undefined, "undefined"))[0]).toBe(403);
  });

  test("pause and resume a stream, and keep the reason from the public", async () => {
    const stream = { bridge: "ferry", chain: "avax" };
    const pause = { bridge: "Swift-Ferry", chain: "Avalanche", by: "kim", reason: "exploit" };
    expect(await send(api, "POST", "/v1/streams/pause", pause)).toEqual([
      200,
      { changed: [stream], workflowsTold: true },
    ]);
    expect(await api.sql`select paused_by, pause_reason from bridges.streams where chain = 'avax'`).toEqual([
      { pausedBy: "kim", pauseReason: "exploit" },
    ]);
    const { data } = await api.get("/v1/streams?chain=avax");
    expect([data[0].state, JSON.stringify(data)]).toEqual(["paused", expect.not.stringMatching(/kim|exploit/)]);
    expect((await api.get("/v1/streams?state=Paused,stopped")).data).toMatchObject([stream]);
    expect((await api.get("/v1/streams?state=idle")).data).not.toContainEqual(expect.objectContaining(stream));
    expect(await send(api, "POST", "/v1/streams/resume", { bridge: "ferry" })).toMatchObject([
      200,
      { changed: [stream] },
    ]);
  });

  test("start a backfill once, list it and cancel it", async () => {
    const order = { bridge: "ferry", chain: "ethereum", fromBlock: 5, toBlock: "9" };
    const id = "backfill/ferry/ethereum/5-9";
    const started = [202, { data: [{ id, number: 1, bridge: "ferry", bridges: ["ferry"], chain: "ethereum" }] }];
    expect([await send(api, "POST", "/v1/backfills", order), await send(api, "POST", "/v1/backfills", order)]).toEqual([
      started,
      started,
    ]);
    const queued = { id, state: "queued", calls: 0, from: "5", to: "9", startedBy: "the API", progress: null };
    expect(await send(api, "GET", "/v1/backfills?bridge=ferry")).toMatchObject([200, { data: [queued] }]);
    expect(await send(api, "GET", "/v1/backfills?bridge=idle")).toEqual([200, { data: [] }]);
    expect(await send(api, "DELETE", `/v1/backfills?id=${id}`)).toEqual([202, { id }]);
    const { events } = await temporal.workflow.getHandle(id).fetchHistory();
    expect(events?.some((event) => event.workflowExecutionCancelRequestedEventAttributes)).toBe(true);
    expect((await send(api, "DELETE", `/v1/backfills?id=${id}0`))[0]).toBe(404);
    expect((await send(api, "DELETE", "/v1/backfills?id=rollups"))[0]).toBe(400);
  });

  test("a backfill whose workflow was terminated is listed as such", async () => {
    await temporal.workflow.getHandle("backfill/ferry/ethereum/5-9").terminate();
    expect(await send(api, "GET", "/v1/backfills")).toEqual([200, { data: [] }]);
    expect(await send(api, "GET", "/v1/backfills?ended=true")).toMatchObject([
      200,
      { data: [{ state: "terminated" }] },
    ]);
  });

  test("start one backfill for each chain, given times", async () => {
    const [, { data }] = await send(api, "POST", "/v1/backfills", { bridge: "ferry", from: "2026-03-30", to: TODAY });
    expect([data.length, data[1].id]).toEqual([4, "backfill/ferry/avax/2026-03-30T00:00:00Z-2026-03-31T00:00:00Z"]);
  });

  test("cancel several bridges' backfill by its number, or by its id as it was pasted", async () => {
    const order = { bridge: ["polygon", "Ferry"], chain: "ethereum", fromBlock: 1, toBlock: 2 };
    const [{ id, number }] = (await send(api, "POST", "/v1/backfills", order))[1].data;
    expect(id).toBe("backfill/ferry+polygon/ethereum/1-2");
    expect(await send(api, "DELETE", `/v1/backfills?id=${id}`)).toEqual([202, { id }]);
    expect(await send(api, "DELETE", `/v1/backfills?id=${number}`)).toEqual([202, { id }]);
    expect((await send(api, "DELETE", `/v1/backfills?id=${number + 1}`))[0]).toBe(404);
  });

  test.each([
    [{}, 400, "bridge is required."],
    [{ bridge: "ferry", to: "7d" }, 400, "Say where to begin, with from or fromBlock."],
    [{ bridge: "idle", from: "7d", fromBlock: 1 }, 400, "Give from or fromBlock, not both."],
    [{ bridge: "idle", from: "7d", maxCalls: 0 }, 400, "maxCalls must be a whole number above zero"],
    [{ bridge: "ferry", fromBlock: 1, toBlock: 2 }, 400, "Blocks belong to one chain."],
    [{ bridge: "idle", fromBlock: 2, toBlock: 1 }, 400, "fromBlock is after toBlock."],
    [{ bridge: "idle", chain: "avax" }, 400, "idle is not read on avax"],
    [{ bridge: "idle", from: "2200-01-01", to: "2201-01-01" }, 400, "in the past"],
    [{ bridge: ",", from: "1d", to: "now" }, 400, "bridge must list at least one value."],
    [{ bridge: [","], from: "1d" }, 400, "There is no bridge"],
    [{ bridge: [7] }, 400, "bridge must be text."],
    ["[]", 400, "The body must be a JSON object."],
    ["bridge=idle", 400, "The body cannot be read"],
    [{ bridge: "x".repeat(20_000) }, 413, "too large"],
  ])("refuse bad backfill %#", async (body, status, message) => {
    const refusal = { message: expect.stringContaining(message) };
    expect(await send(api, "POST", "/v1/backfills", body)).toMatchObject([status, refusal]);
  });

  test("while Temporal is down, reads and pauses go on and a backfill is refused", async () => {
    const alone = await withoutTemporal(api.databaseUrl);
    expect((await alone.get("/v1/transfers")).data).toHaveLength(1);
    const [paused, backfill] = await Promise.all([
      send(alone, "POST", "/v1/streams/pause", { bridge: "idle" }),
      send(alone, "POST", "/v1/backfills", { bridge: "idle", fromBlock: 1, toBlock: 2 }),
    ]);
    expect(paused).toEqual([200, { changed: [{ bridge: "idle", chain: "base" }], workflowsTold: false }]);
    expect(backfill).toMatchObject([503, { message: expect.stringContaining("Temporal does not answer") }]);
  });
});

describe("/health/dependencies", () => {
  const { ethereum } = generateWorld({ seed: 1, journeysPerDay: 100, clock: () => NOW });
  let provider, coins;
  beforeAll(async () => void ([provider, coins] = await Promise.all([startProvider(ethereum), startCoins()])));
  afterAll(() => Promise.all([provider.close(), coins.close()]));

  test("is ok when all answer, and asks them only once", async () => {
    const api = await install([{ time: NOW }], { ETHEREUM_RPC: provider.url, COINS_API: coins.url });
    useRealTime();
    const [first, second] = await Promise.all([api.get("/health/dependencies"), api.get("/health/dependencies")]);
    const ok = { status: "ok" };
    expect(first).toMatchObject({ ...ok, database: ok, temporal: ok, prices: ok, chains: { ethereum: ok } });
    expect([second, await api.get("/health/dependencies"), coins.requests]).toEqual([first, first, 1]);
  });

  test("is degraded by a refused key or a missing endpoint, is down without Temporal, and shows no key", async () => {
    provider.faults = { refuseKey: true };
    const environment = {
      ETHEREUM_RPC: `${provider.url}/${KEY}`,
      COINS_API: `http://127.0.0.1:${await freePort()}/${KEY}`,
    };
    const api = await install([{ time: NOW }, { time: NOW, chain: "botanix" }], environment);
    useRealTime();
    const report = await api.get("/health/dependencies");
    expect(report).toMatchObject({
      status: "degraded",
      prices: { status: "down" },
      chains: {
        ethereum: { status: "down" },
        botanix: { status: "degraded", detail: "It has no endpoint. Set BOTANIX_RPC." },
      },
    });
    expect(JSON.stringify(report)).not.toContain(KEY);

    const response = await (await withoutTemporal(api.databaseUrl, environment)).request("/health/dependencies");
    expect([response.status, (await response.json()).temporal.status]).toEqual([503, "down"]);
  });
});
