import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import pLimit from "p-limit";
import { cursorAt } from "../../src/api/cursor.js";
import { sections } from "../../src/api/routes.js";
import { freePort } from "../../src/local/ports.js";
import { DAY } from "../../src/model/time.js";
import { clock, install, type Installation, NOW, serve } from "./installation.js";

let api: Installation;
beforeAll(async () => void (api = await install([{ time: NOW - 60 * DAY, usd: 1 }])));

describe("bad input", () => {
  test.each([
    ["/bridge/999", "There is no bridge with the id 999. /bridges lists them all."],
    ["/bridge/1e3", "id must be a whole number from 0 to 2147483647."],
    ["/bridgevolume/all?idd=1", 'There is no parameter "idd". Did you mean id? This route takes id.'],
    ["/bridgechains?__proto__=1", 'There is no parameter "__proto__". This route takes none.'],
    ["/bridgevolume/slug/Swift-Ferry", 'There is no bridge with the slug "Swift-Ferry". /bridges lists them all.'],
    ["/bridgevolume/%E0%A4%A", "The path has a broken percent-escape. Encode it as UTF-8."],
    ["/bridgedaystats/1767225600000/all", "timestamp must be a time in Unix seconds, such as 1767225600."],
    ["/netflows/decade", "period must be one of day, week, month."],
    ["/netflows/compare?period=day", "chains is required."],
    ["/bridge-search?q=%20", "Give q, chain or both."],
    ["/transactions/any", "id must be a bridge's id, or all."],
    ["/transactions/all?limit=10001", "limit must be a whole number from 1 to 10000."],
    ["/transactions/all?starttimestamp=1&startTimestamp=2", "starttimestamp is given twice. Give it once."],
    ["/transactions/all?chain=base&sourcechain=base", "Give chain or sourcechain, not both."],
    ["/transactions/all?address=0x12", "address must be chain:address, such as ethereum:0x1234…."],
    ["/transactions/all?address=base:%00", "address must have no control characters."],
    ["/transactions/all?cursor=AAAA", expect.stringContaining("cursor is not one that this route gave")],
    ["/v1/volumes?bridge=fery", expect.stringContaining("Did you mean ferry?")],
    ["/v1/volumes?from=03/04/2026", expect.stringContaining("may have the day or the month first")],
    ["/v1/transfers?from=2026-03-02&to=2026-03-01", expect.stringContaining("is after to")],
    ["/v1/transfers?minUsd=1,000", expect.stringContaining("must be a number of dollars")],
    ["/v1/transfers?minUsd=$5&maxUsd=2", "minUsd is above maxUsd. Swap them."],
    ["/v1/transfers?status=withheld", expect.stringContaining("/v1/streams has their ranges")],
    [`/v1/transfers?address=${"a".repeat(1001)}`, "address must have at most 1000 characters."],
  ])("%s is refused with its cause", async (path, message) => {
    const response = await api.request(path);
    expect([response.status, await response.json()]).toEqual([400, { error: "bad_request", message }]);
  });

  const open = sections
    .flatMap(({ routes }) => routes)
    .filter(({ admin, authorize, input }) => !admin && !authorize && input.keyof().options[0]);
  test.each(open)("in any parameter of $path is never the server's error", async ({ method, path, input }) => {
    const valid = {
      id: "2",
      chain: "ethereum",
      slug: "swift-ferry",
      timestamp: "0",
      period: "day",
      chains: "a",
      q: "a",
    };
    const places = [
      [0, "1"],
      [9_999_999_999, "9".repeat(18)],
      [1, "\ud800", "", -1],
      ["9".repeat(600), 1],
      ["a", "b"],
    ];
    const values = [
      ...["0", "-1", "1.5", "2147483647", "9999999999", "9".repeat(400), "9".repeat(400) + "d", "9999-12-31", "all"],
      ...["'", '"{,}\\', ",", "%", "0x", "a:b", "__proto__", "İ😀", ...places.map(cursorAt)],
      ...fc.sample(fc.string({ unit: "grapheme", minLength: 1 }), { seed: 1, numRuns: 3 }),
    ];
    const names = input.keyof().options;
    async function ask(name: string, value: string) {
      const given = new URLSearchParams(names.filter((other) => other in valid).map((other) => [other, valid[other]]));
      given.set(name, value);
      const filled = path.replace(/:(\w+)/g, (_, part) => {
        const segment = encodeURIComponent(given.get(part));
        given.delete(part);
        return segment;
      });
      const response = await (method
        ? api.request(filled, { method, body: JSON.stringify(Object.fromEntries(given)) })
        : api.request(`${filled}?${given}`));
      await response.arrayBuffer();
      expect(`${response.status} ${filled}?${given}`).toMatch(/^(200|400|404|422) /);
    }
    // Fewer at a time than the exports that the API allows.
    for (const name of names) await pLimit(3).map(values, (value) => ask(name, value));
  });

  test("an unknown path is 404 in the same shape", async () => {
    const response = await api.request("/v1/nothing");
    expect([response.status, (await response.json()).error]).toEqual([404, "not_found"]);
  });

  test("a mistyped path is told the right one", async () => {
    expect((await (await api.request("/v1/transfer")).json()).message).toContain("Did you mean /v1/transfers?");
  });

  test("a wrong method is 405, and is told the right ones", async () => {
    const { status, headers } = await api.request("/v1/backfills", { method: "PUT" });
    expect([status, headers.get("allow")]).toEqual([405, "POST, GET, DELETE"]);
  });

  test("a shared link to the reference may have parameters", async () => {
    expect((await api.request("/docs?utm_source=chat")).status).toBe(200);
  });
});

describe("a cached answer", () => {
  const raw = async (path: string, headers = {}) =>
    (await once(get(api.url + path, { headers, agent: false }), "response"))[0].resume() as IncomingMessage;

  test("has the same headers as when it was made", async () => {
    const [made, kept] = [await raw("/bridgevolume/ethereum"), await raw("/bridgevolume/ethereum")];
    expect({ ...kept.headers, date: "" }).toEqual({ ...made.headers, date: "" });
    expect(kept.headers).toMatchObject({ "access-control-allow-origin": "*", "cache-control": "public, max-age=1" });
  });

  test.each([
    ["gzip, br", "gzip"],
    ["br;q=1, GZIP;q=0.5", "gzip"],
    ["gzip;q=0", undefined],
    ["identity", undefined],
  ])("for Accept-Encoding: %s is encoded as %s", async (accepted, encoding) => {
    const { headers } = await raw("/bridgevolume/all", { "accept-encoding": accepted });
    expect([headers["content-encoding"], headers.vary]).toEqual([encoding, "Accept-Encoding"]);
  });

  test("is 304 for its ETag until its own figures change", async () => {
    const headers = { "if-none-match": `"other", ${(await raw("/bridgevolume/ethereum")).headers.etag}` };
    await api.add([{ chain: "avax", time: NOW, usd: 1 }]);
    expect((await raw("/bridgevolume/ethereum", headers)).statusCode).toBe(304);
    await api.add([{ time: NOW, usd: 1 }]);
    expect((await raw("/bridgevolume/ethereum", headers)).statusCode).toBe(200);
  });
});

test("the installation's headers and CORS are on every kind of reply", async () => {
  const { request } = await serve({ DB_URL: api.databaseUrl }, { "x-data": "generated" });
  const preflight = { method: "OPTIONS", headers: { "access-control-request-headers": "authorization" } };
  const replies = [await request("/v1/streams", preflight)];
  for (const path of ["/bridges", "/bridges", "/transactions/all", "/bridge/x", "/nothing", "/docs"]) {
    replies.push(await request(path));
  }
  expect(replies[0].headers.get("access-control-allow-headers")).toBe("authorization");
  for (const { headers } of replies) {
    expect([headers.get("x-data"), headers.get("access-control-allow-origin")]).toEqual(["generated", "*"]);
    expect(headers.get("access-control-expose-headers")).toContain("X-Has-More, X-Next-Cursor");
  }
});

describe("the rate limit", () => {
  async function statuses(environment, callers: (string | undefined)[]) {
    const { request } = await serve({ DB_URL: api.databaseUrl, RATE_LIMIT: "2", ...environment });
    const seen = [];
    for (const caller of callers) {
      seen.push((await request("/bridges", { headers: caller ? { "x-forwarded-for": caller } : {} })).status);
    }
    return seen;
  }

  test("does not bind direct callers on loopback", async () => {
    expect(await statuses({}, [undefined, undefined, undefined])).toEqual([200, 200, 200]);
  });

  test("counts cached answers, for the caller that the proxy saw and not the one that the caller claims", async () => {
    const callers = ["192.0.2.1", "192.0.2.1:4711", "127.0.0.1, 192.0.2.1", "192.0.2.2"];
    expect(await statuses({}, callers)).toEqual([200, 200, 429, 200]);
  });

  test("counts an IPv6 network as one caller, also through a second trusted proxy", async () => {
    const callers = ["2001:db8::1, 10.0.0.1", "2001:db8::2, 10.0.0.2", "2001:db8::3", "192.0.2.1, 10.0.0.1"];
    expect(await statuses({ TRUST_PROXY: "loopback, 10.0.0.0/8" }, callers)).toEqual([200, 200, 429, 200]);
  });

  test("believes no header from a proxy that is not trusted", async () => {
    const callers = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
    expect(await statuses({ TRUST_PROXY: "10.0.0.1" }, callers)).toEqual([200, 200, 429]);
  });

  test("says when to come back, and then admits again", async () => {
    const { request } = await serve({ DB_URL: api.databaseUrl, RATE_LIMIT: "1" });
    const ask = () => request("/bridges", { headers: { "x-forwarded-for": "192.0.2.1" } });
    expect((await ask()).headers.get("ratelimit")).toBe("limit=1, remaining=0, reset=60");
    const refused = await ask();
    expect((await refused.json()).message).toBe("The limit is 1 request a minute. Try again in 60 s.");
    clock.now += Number(refused.headers.get("retry-after"));
    expect((await ask()).status).toBe(200);
  });

  test("with a TRUST_PROXY that is no address stops the start", async () => {
    await expect(serve({ DB_URL: api.databaseUrl, TRUST_PROXY: "true" })).rejects.toThrow("TRUST_PROXY must list");
  });
});

describe("while a query waits", () => {
  /** Runs `work` while tokens cannot be read. It is given a way to wait for readers, which returns their number. */
  const whileLocked = <T>(work: (waiting: () => Promise<number>) => Promise<T>) =>
    api.sql.begin(async (sql) => {
      await sql`lock table bridges.tokens`;
      return work(async () => {
        for (; ; await sleep(10)) {
          const { length } =
            await sql`select from pg_locks where relation = 'bridges.tokens'::regclass and not granted`;
          if (length > 0) return length;
        }
      });
    });

  test("identical requests share it, and health checks are answered", async () => {
    const { requests } = await whileLocked(async (waiting) => {
      const requests = Array.from({ length: 20 }, () => api.get("/v1/tokens"));
      await waiting();
      await api.get("/health/ready");
      expect(await waiting()).toBe(1);
      return { requests };
    });
    expect(new Set((await Promise.all(requests)).map((body) => JSON.stringify(body))).size).toBe(1);
  });

  test("queries past the capacity are refused at once, and the rest are answered later", async () => {
    const { replies } = await whileLocked(async () => {
      const replies = Array.from({ length: 257 }, (_, i) => api.request(`/v1/tokens?limit=${500 + i}`));
      expect((await Promise.race(replies)).status).toBe(503);
      return { replies };
    });
    expect((await Promise.all(replies)).filter(({ ok }) => ok)).toHaveLength(256);
  });

  test("stopping refuses new connections and lets it finish", async () => {
    const other = await serve({ DB_URL: api.databaseUrl });
    const { reply, stopped } = await whileLocked(async (waiting) => {
      const reply = once(get(`${other.url}/v1/transfers`), "response");
      await waiting();
      const stopped = other.stop();
      await expect(other.request("/health")).rejects.toThrow();
      return { reply, stopped };
    });
    expect(JSON.parse(await text((await reply)[0])).data).not.toEqual([]);
    await stopped;
  });

  test("its cancellation is a 504 that is not kept", async () => {
    await whileLocked(async (waiting) => {
      const reply = api.request("/v1/tokens?limit=3");
      await waiting();
      await api.sql`select pg_cancel_backend(pid) from pg_locks where relation = 'bridges.tokens'::regclass and not granted`;
      expect((await reply).status).toBe(504);
    });
    await api.get("/v1/tokens?limit=3");
  });
});

test("without its database the API is alive but not ready, and shows no password", async () => {
  const { request } = await serve({ DB_URL: `postgres://user:hunter2@127.0.0.1:${await freePort()}/db` });
  const expected = { "/health": 200, "/healthcheck": 200, "/docs": 200, "/health/ready": 503, "/ready": 503 };
  for (const [path, status] of Object.entries({ ...expected, "/bridges": 503, "/v1/transfers": 503 })) {
    const response = await request(path);
    expect([path, response.status]).toEqual([path, status]);
    expect(await response.text()).not.toContain("hunter2");
  }
});

test("a port that is taken is named", async () => {
  const PORT = new URL(api.url).port;
  await expect(serve({ DB_URL: api.databaseUrl, PORT })).rejects.toThrow(`cannot listen on 127.0.0.1:${PORT}`);
});

test("the OpenAPI document has each route's parameters as its schema checks them", async () => {
  const { paths } = await (await api.request("/openapi.json")).json();
  expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(sections.flatMap(({ routes }) => routes).length);
  expect(paths["/v2/largetransactions/{chain}"].get.parameters).toMatchObject([
    { name: "chain", in: "path", required: true },
    { name: "starttimestamp", in: "query", required: false },
    { name: "endtimestamp" },
    { name: "limit", schema: { type: "integer", minimum: 1, maximum: 2000, default: 100 } },
    { name: "offset" },
  ]);
  const bodies = ["/v1/backfills", "/v1/webhooks/{id}/rotate"].map((path) => paths[path].post.requestBody.required);
  expect(bodies).toEqual([true, false]);
});
