import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { afterEach, expect } from "@jest/globals";
import { startApi } from "../../src/api/server.js";
import { Dispatcher } from "../../src/delivery/webhooks/dispatcher.js";
import { log } from "../../src/runtime/log.js";
import { type Environment, readSettings } from "../../src/runtime/settings.js";
import type { Database } from "../../src/store/database.js";
import { prune, sequence } from "../../src/store/delivery/outbox.js";
import { registry } from "../api/installation.js";
import { freshDatabase } from "../support/database.js";
import { eventually } from "../support/waiting.js";
import { told, Writer } from "./chain.js";

export const ADMIN_TOKEN = "an-admin-token-for-tests";

log.level = "error";

const cleanUps: (() => unknown)[] = [];
export const afterTest = (cleanUp: () => unknown) => cleanUps.push(cleanUp);
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export const soon = <T>(check: () => T | Promise<T>) => eventually(check, 60, 25);

export async function pruneAll(sql: Database): Promise<void> {
  await sequence(sql);
  await prune(sql, 0);
}

interface Received {
  at: number;
  headers: IncomingHttpHeaders;
  body: string;
  /** Such as "created 7". */
  told: string;
  status?: number;
}

/** Returns the status to reply with, or nothing if it has replied itself or hangs. */
type Answer = (request: Received, response: ServerResponse) => number | undefined;

export async function startEndpoint(answer: Answer = () => 200) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const received: Received = { at: Date.now(), headers: request.headers, body, told: told(JSON.parse(body)) };
    endpoint.requests.push(received);
    received.status = endpoint.answer(received, response);
    if (received.status) response.writeHead(received.status).end();
  }).on("connection", () => endpoint.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterTest(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const endpoint = {
    port,
    url: `http://127.0.0.1:${port}/hook`,
    answer,
    connections: 0,
    requests: [] as Received[],
    accepted: () => endpoint.requests.filter(({ status }) => status === 200).map(({ told }) => told),
    /** Waits until it has accepted these and no others, in any order. */
    gets: (...events: string[]) => soon(() => expect(endpoint.accepted().sort()).toEqual(events.sort())),
  };
  return endpoint;
}

/** An API on a new database with a followed stream. Its webhooks are walked as their activities would. */
export async function installation(environment: Environment = {}) {
  const { sql, url } = await freshDatabase();
  const settings = readSettings({
    ...{ DB_URL: url, PORT: "0", ADMIN_TOKEN, WEBHOOK_ALLOW_PRIVATE: "true", WEBHOOK_RETRY_SECONDS: "0.05" },
    ...environment,
  });
  const [api, dispatcher, stopping] = [
    await startApi({ settings, registry }),
    new Dispatcher(settings),
    new AbortController(),
  ];
  const walks: Promise<unknown>[] = [];
  afterTest(async () => {
    stopping.abort();
    await Promise.allSettled([...walks, api.stop(), dispatcher.close(), sql.end({ timeout: 1 })]);
  });

  /** `route` is such as "POST /v1/webhooks". */
  async function call(route: string, body?: object, token = ADMIN_TOKEN) {
    const [method, path] = route.split(" ");
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(api.url + path, { method, headers, body: body && JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }

  function walk(id: string): Promise<boolean> {
    const walking = dispatcher.deliver(id, { signal: stopping.signal, report: () => undefined });
    walks.push(walking.catch(() => undefined));
    return walking;
  }

  async function subscribe(answer?: Answer, fields = {}) {
    const endpoint = await startEndpoint(answer);
    const { status, body } = await call("POST /v1/webhooks", { url: endpoint.url, ...fields });
    expect([status, body.message]).toEqual([201, undefined]);
    return Object.assign(endpoint, {
      id: body.id,
      secret: body.secret,
      path: `/v1/webhooks/${body.id}`,
      ended: walk(body.id),
    });
  }

  return { sql, databaseUrl: url, settings, api, call, walk, subscribe, writer: await Writer.open(sql) };
}
