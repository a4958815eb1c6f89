import { describe, expect, test } from "@jest/globals";
import { Webhook } from "standardwebhooks";
import { raiseAlerts } from "../../src/delivery/alerts.js";
import { unresolvedIncidents } from "../../src/store/incidents.js";
import { address, USDC } from "../api/samples.js";
import { numbers, Writer } from "./chain.js";
import { installation, pruneAll, soon, startEndpoint } from "./support.js";

const verified = (secret: string, { body, headers }) => new Webhook(secret).verify(body, headers);
const created = (ns: number[]) => ns.map((n) => `created ${n}`);

describe("a delivery", () => {
  test("passes the Standard Webhooks verifier, and holds the transfer as /v1/transfers shows it", async () => {
    const { subscribe, writer, call } = await installation();
    const hook = await subscribe();
    await writer.mine([{ n: 7, usd: 1250.5 }]);
    await hook.gets("created 7");
    await soon(async () =>
      expect(verified(hook.secret, hook.requests[0])).toEqual({
        type: "transfer.created",
        timestamp: expect.stringMatching(/^20.*Z$/),
        data: (await call("GET /v1/transfers")).body.data[0],
      }),
    );
  });

  test("is made only of what fits every filter, however that was typed, and only from the subscription on", async () => {
    const { subscribe, writer, sql, call } = await installation();
    const from = address(0xabc);
    await writer.mine([{ n: 9, usd: 10, from }]);
    const hook = await subscribe(undefined, {
      ...{ events: [" Transfer.Created"], bridge: "Swift-Ferry", chain: ["Ethereum", "base"], minUsd: 10 },
      ...{ token: `dai, ${USDC.symbol}`, address: [from.slice(2).toUpperCase()] },
    });
    await (await Writer.open(sql, { bridge: "polygon" })).mine([{ n: 1, usd: 10, from }]);
    await (await Writer.open(sql, { chain: "avax" })).mine([{ n: 2, usd: 10, from }]);
    await writer.mine(
      [
        { n: 3, usd: 9.5, from },
        { n: 4, usd: 10 },
        { n: 5, usd: 10, from },
      ],
      { isFinal: true },
    );
    await hook.gets("created 5");

    const { body } = await call(`PATCH ${hook.path}`, { minUsd: null, token: "dai" });
    expect(body).toMatchObject({ minUsd: null, token: ["dai"], bridge: ["ferry"], chain: ["ethereum", "base"] });
  });

  test("is retried under the same id, in order for its transfer, and holds up no other transfer", async () => {
    const { subscribe, writer, call } = await installation();
    const hook = await subscribe(({ told }) => (told === "created 1" ? 500 : 200));
    await writer.mine([1], { isFinal: true });
    await soon(() => expect(hook.requests.length).toBeGreaterThan(1));
    await writer.mine([2], { isFinal: true });
    await hook.gets("created 2", "finalized 2");
    expect((await call(`GET ${hook.path}`)).body.state).toBe("retrying");

    hook.answer = () => 200;
    await soon(() => expect(hook.accepted()).toEqual(["created 2", "finalized 2", "created 1", "finalized 1"]));
    const ids = hook.requests.filter(({ told }) => told === "created 1").map(({ headers }) => headers["webhook-id"]);
    expect(new Set(ids).size).toBe(1);
    await soon(async () => {
      const { data } = (await call(`GET ${hook.path}/attempts?failed=true&limit=1000`)).body;
      expect(data).toMatchObject(ids.slice(1).map((eventId) => ({ eventId, status: 500, error: "HTTP 500" })));
    });
  });

  test("waits as the schedule and Retry-After say", async () => {
    const { subscribe, writer } = await installation({ WEBHOOK_RETRY_SECONDS: "0.05, 0.6" });
    const hook = await subscribe((_, response) => {
      if (hook.requests.length === 1) response.setHeader("retry-after", "1");
      return [429, 500, 200][hook.requests.length - 1];
    });
    await writer.mine([1]);
    await hook.gets("created 1");
    const [first, second, third] = hook.requests.map(({ at }) => at);
    expect(second - first).toBeGreaterThanOrEqual(1000);
    expect(third - second).toBeGreaterThanOrEqual(540);
  });

  test("of a long backlog is tried only in part while the endpoint is down, and in full at a new URL", async () => {
    const { subscribe, writer, call } = await installation({ WEBHOOK_RETRY_SECONDS: "3600" });
    const [hook, moved] = [await subscribe(() => 503), await startEndpoint()];
    await writer.mine(numbers(600));
    await soon(async () => expect((await call(`GET ${hook.path}`)).body.state).toBe("retrying"));
    await call(`PATCH ${hook.path}`, { url: moved.url });
    await moved.gets(...created(numbers(600)));
    expect(hook.requests.length).toBeLessThan(32);
  });

  test("that hangs delays no other endpoint", async () => {
    const { subscribe, writer, call } = await installation({ WEBHOOK_TIMEOUT_SECONDS: "25" });
    const [hanging, healthy] = [await subscribe(() => undefined), await subscribe()];
    await writer.mine(numbers(20));
    await soon(() => expect(hanging.requests).toHaveLength(16));
    await writer.mine([21]);
    await healthy.gets(...created(numbers(21)));
    expect((await call(`GET ${hanging.path}/attempts`)).body.data).toEqual([]);
  });
});

describe("a test", () => {
  test("follows no redirect, reads only the start of an endless reply, and sends the URL's password", async () => {
    const { subscribe, call } = await installation();
    const elsewhere = await startEndpoint();
    const hook = await subscribe((_, response) => void response.writeHead(307, { location: elsewhere.url }).end());
    expect((await call(`POST ${hook.path}/test`)).body.error).toBe("HTTP 307: redirects are not followed");
    expect(elsewhere.connections).toBe(0);

    hook.answer = (_, response) => void response.write(Buffer.alloc(100_000));
    await call(`PATCH ${hook.path}`, { url: hook.url.replace("//", "//me:p%40ss@") });
    const { body } = await call(`POST ${hook.path}/test`);
    expect(body).toMatchObject({ type: "webhook.test", status: 200, error: null });
    expect(body.durationMs).toBeLessThan(15_000);
    expect(hook.requests[1].headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
  });

  test("gives up at the timeout", async () => {
    const { subscribe, call } = await installation({ WEBHOOK_TIMEOUT_SECONDS: "0.2" });
    const { body } = await call(`POST ${(await subscribe(() => undefined)).path}/test`);
    expect(body).toMatchObject({ status: null, error: "no reply within 0.2 s" });
  });
});

describe("a subscription", () => {
  test.each([
    [410, "410 Gone"],
    [500, "last with: HTTP 500"],
  ])("whose endpoint answers %i is disabled with an alert, and enabled without loss", async (status, cause) => {
    const { subscribe, writer, call, walk, sql, settings } = await installation({
      WEBHOOK_DISABLE_AFTER_SECONDS: "0.2",
    });
    const alerts = () => raiseAlerts(sql, settings).then(async () => [...(await unresolvedIncidents(sql))]);
    const hook = await subscribe(() => status);
    await writer.mine([1]);
    expect(await hook.ended).toBe(false);
    expect((await call(`GET ${hook.path}`)).body).toMatchObject({
      state: "disabled",
      failure: expect.stringContaining(cause),
    });
    expect(await alerts()).toMatchObject([{ kind: "webhook", subject: hook.id }]);

    await writer.mine([2]);
    hook.answer = () => 200;
    await call(`PATCH ${hook.path}`, { enabled: true });
    void walk(hook.id);
    await hook.gets("created 1", "created 2");
    expect(await alerts()).toEqual([]);
  });

  test("is signed with both secrets after a rotation, or with the new one alone", async () => {
    const { subscribe, call } = await installation();
    const hook = await subscribe();
    const rotate = async (body?: object) => {
      const { secret } = (await call(`POST ${hook.path}/rotate`, body)).body;
      await call(`POST ${hook.path}/test`);
      return secret;
    };
    const [second, third] = [await rotate(), await rotate({ overlapSeconds: 0 })];
    for (const secret of [hook.secret, second]) expect(verified(secret, hook.requests[0])).toBeDefined();
    expect(verified(third, hook.requests[1])).toBeDefined();
    expect(() => verified(second, hook.requests[1])).toThrow("No matching signature");
  });

  test("is replayed from a time under the same ids, and ends when it is deleted", async () => {
    const { subscribe, writer, call, sql } = await installation();
    const hook = await subscribe();
    await writer.mine([1]);
    await sql`update bridges.outbox set at = at - interval '3 hours'`;
    await writer.mine([2]);
    await soon(async () =>
      expect(await sql`select from bridges.subscriptions where place->>'cursor' = '2'`).toHaveLength(1),
    );
    expect((await call(`POST ${hook.path}/replay`, { from: "2h" })).status).toBe(202);
    await hook.gets("created 1", "created 2", "created 2");
    expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);

    await call(`DELETE ${hook.path}`);
    expect([await hook.ended, (await call(`GET ${hook.path}`)).status]).toEqual([false, 404]);
  });

  test("whose events have expired is not enabled in silence, but after it gives them up", async () => {
    const { subscribe, writer, call, sql, walk } = await installation();
    const hook = await subscribe();
    await call(`PATCH ${hook.path}`, { enabled: false });
    await hook.ended;
    await writer.mine([1]);
    await sql`update bridges.outbox set at = at - interval '3 hours'`;
    await pruneAll(sql);
    await writer.mine([2]);
    const refusal = await call(`PATCH ${hook.path}`, { enabled: true });
    expect([refusal.status, (await call(`POST ${hook.path}/replay`, { from: "1d" })).status]).toEqual([410, 410]);

    await call(`POST ${hook.path}/replay`, { from: /from (\S+)/.exec(refusal.body.message)?.[1], skip: true });
    await call(`PATCH ${hook.path}`, { enabled: true });
    void walk(hook.id);
    await hook.gets("created 2");
  });

  test("whose events expired while no worker ran is disabled", async () => {
    const { writer, call, sql, walk } = await installation();
    const { id } = (await call("POST /v1/webhooks", { url: (await startEndpoint()).url })).body;
    await writer.mine([1]);
    await pruneAll(sql);
    expect(await walk(id)).toBe(false);
    expect((await call(`GET /v1/webhooks/${id}`)).body.failure).toContain("no longer kept");
  });

  test("is refused with its cause", async () => {
    const { call } = await installation({ WEBHOOK_ALLOW_PRIVATE: "" });
    const { url } = await startEndpoint();
    const cases: [object, string][] = [
      [{}, "url is required"],
      [{ url }, "WEBHOOK_ALLOW_PRIVATE"],
      [{ url: url.replace("http", "ftp") }, "url must be an http:// or https:// URL"],
      [{ url, events: ["transfer.create"] }, "events must be one of transfer.created"],
      [{ url, events: [] }, "events must list at least one value"],
      [{ url, bridge: "fery" }, 'There is no bridge "fery"'],
      [{ url, address: ["a\0"] }, "address must have no control characters"],
      [{ url, token: numbers(101).map(String) }, "token must list at most 100 values"],
      [{ url, minUsd: -1 }, "minUsd must be a number of dollars"],
    ];
    for (const [body, message] of cases) {
      expect(await call("POST /v1/webhooks", body)).toMatchObject({
        status: 400,
        body: { message: expect.stringContaining(message) },
      });
    }
    expect((await call("POST /v1/webhooks", {}, "wrong")).status).toBe(401);
  });
});
