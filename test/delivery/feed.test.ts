import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "@jest/globals";
import { freshDatabase } from "../support/database.js";
import { withProduct } from "../support/product.js";
import { numbers, told, Writer } from "./chain.js";
import { type FeedMessage, transports } from "./feed-client.js";
import { ADMIN_TOKEN, afterTest, installation, pruneAll, soon, startEndpoint } from "./support.js";

const FEED_TOKEN = "a-feed-token-for-tests";

async function listen(transport: string, api: string, query = "", headers = {}) {
  const messages: FeedMessage[] = [];
  const client = await transports[transport](`${api}/v1/feed?${query}`, (message) => messages.push(message), headers);
  afterTest(() => client.close());
  return {
    ...client,
    messages,
    heard: () => messages.filter(({ type }) => type.startsWith("transfer.")).map(told),
    lastId: () => messages.findLast(({ id }) => id)?.id,
  };
}

describe.each(Object.keys(transports))("a feed by %s", (transport) => {
  test("gives what fits its filter from now on, and resumes from before its first event", async () => {
    const { api, writer } = await installation();
    await writer.mine([{ n: 1, usd: 50 }]);
    const first = await listen(transport, api.url, "minUsd=10");
    await soon(() => expect(first.lastId()).toBe("1"));
    first.close();
    await writer.mine([2, { n: 3, usd: 50 }]);
    const second = await listen(transport, api.url, "minUsd=10&after=1");
    await writer.mine([{ n: 4, usd: 50 }], { isFinal: true });
    await soon(() => expect(second.heard()).toEqual(["created 3", "created 4", "finalized 4"]));
  });

  test("gives today's totals for its filter at once, and again when they change", async () => {
    const { api, writer, sql, call } = await installation();
    await writer.mine([{ n: 1, usd: 2.5 }]);
    const { messages, heard } = await listen(transport, api.url, "events=volume.updated&bridge=ferry");
    const isCurrent = async () => {
      const { data } = (await call("GET /v1/volumes?bridge=ferry")).body;
      expect(messages.findLast(({ type }) => type === "volume.updated")?.data).toEqual(data.at(-1));
      return data.at(-1).deposits;
    };
    await soon(isCurrent);
    await (await Writer.open(sql, { bridge: "polygon" })).mine([2]);
    await writer.mine([3, { n: 4, usd: null }]);
    await soon(async () => expect(await isCurrent()).toEqual({ usd: "3.5", transfers: 3, unpriced: 1 }));
    expect(heard()).toEqual([]);
  });

  test("refuses a client with its cause", async () => {
    const { api, writer, sql } = await installation({ FEED_TOKEN });
    const connect = (query: string) => listen(transport, api.url, `accessToken=${FEED_TOKEN}&${query}`);
    await writer.mine([1, 2]);
    await pruneAll(sql);
    await expect(listen(transport, api.url, "accessToken=wrong")).rejects.toThrow("401: Send FEED_TOKEN");
    await expect(connect("after=1")).rejects.toThrow("410: The events after 1 are no longer kept");
    await expect(connect("after=3")).rejects.toThrow("400: There is no event 3 here");
    await expect(connect("chain=etherium")).rejects.toThrow("400: There is no chain");
    await connect("after=2");
    for (const token of [FEED_TOKEN, ADMIN_TOKEN])
      await listen(transport, api.url, "", { authorization: `Bearer ${token}` });
  });

  test("drops a client that stops reading, which frees its place", async () => {
    const { api, sql } = await installation({ FEED_SLOW_SECONDS: "0.2", FEED_MAX_CLIENTS: "1" });
    (await listen(transport, api.url)).pause();
    await expect(listen(transport, api.url)).rejects.toThrow("503");
    await soon(async () => {
      await sql`
        insert into bridges.outbox (type, data)
        select 'stream.stalled', json_build_object('bridge', repeat('x', 50000)) from generate_series(1, 20)`;
      await listen(transport, api.url);
    });
  });
});

test("feeds resume over a killed API with no gap, and end when it stops", () =>
  withProduct("The feed test", async (product) => {
    const { sql, url } = await freshDatabase();
    const writer = await Writer.open(sql);
    product.settings = { DB_URL: url };
    const [killed, replica] = [product.start("serve"), product.start("serve")];
    const [first, second] = await Promise.all([killed, replica].map((api) => api.printed(/API is at (\S+),/)));
    const before = [await listen("SSE", first), await listen("WebSocket", first)];

    let mined = 0;
    const mine = async () => {
      for (let i = 0; i < 10; i++) await writer.mine([++mined]);
    };
    await mine();
    await soon(() => before.forEach((client) => expect(client.heard()).toContain("created 1")));
    await Promise.all([mine(), killed.stop("SIGKILL"), ...before.map(({ closed }) => closed)]);
    await mine();
    const after = [
      await listen("SSE", second, "after=0", { "last-event-id": before[0].lastId() }),
      await listen("WebSocket", second, `after=${before[1].lastId()}`),
    ];
    await mine();
    const all = numbers(mined).map((n) => `created ${n}`);
    await soon(() => after.forEach((client, i) => expect([...before[i].heard(), ...client.heard()]).toEqual(all)));

    expect(await replica.stop()).toBe(0);
    await Promise.all(after.map(({ closed }) => closed));
  }));

test("a WebSocket to another route is pointed to the feed", async () => {
  const { api } = await installation();
  await expect(transports.WebSocket(`${api.url}/v1/transfers.csv`, () => undefined)).rejects.toThrow("400: This route");
});

test("a POST that offers an upgrade to HTTP/2 keeps its body", async () => {
  const { api } = await installation();
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, connection: "Upgrade", upgrade: "h2c" };
  const body = JSON.stringify({ url: (await startEndpoint()).url });
  const [response] = await once(request(`${api.url}/v1/webhooks`, { method: "POST", headers }).end(body), "response");
  expect(response.resume().statusCode).toBe(201);
});
