import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError, messageOf } from "../model/fault.js";
import type { Registry } from "../registry/registry.js";
import { databaseUrl, type Settings } from "../runtime/settings.js";
import { connectReader } from "../store/reads/pool.js";
import { createListener } from "./http/app.js";
import { RateLimit } from "./http/rate-limit.js";
import type { Headers } from "./http/route.js";
import { Ledger } from "./ledger.js";
import { routes } from "./routes.js";
import { Snapshots } from "./snapshot.js";

/** How long requests in flight get to finish, out of the 10 s in which the process must exit. */
const DRAIN_MS = 7000;

export interface ApiOptions {
  settings: Settings;
  registry: Registry;
  /** Added to every reply. */
  headers?: Headers;
}

export interface Api {
  url: string;
  /** Takes no more requests, and lets those in flight finish. */
  stop(): Promise<void>;
}

async function listen(server: Server, { HOST, PORT }: Settings): Promise<string> {
  try {
    await once(server.listen(PORT, HOST), "listening");
  } catch (error) {
    throw new InputError(`The API cannot listen on ${HOST}:${PORT} (${messageOf(error)}). Set another PORT or HOST.`);
  }
  const { address, family, port } = server.address() as AddressInfo;
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function drain(server: Server): Promise<void> {
  // `close` ends only the connections that are idle at that moment. The others would be kept alive for more.
  server.prependListener("request", (_, response) => response.setHeader("connection", "close"));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(sweep);
  clearTimeout(deadline);
}

export async function startApi({ settings, registry, headers = {} }: ApiOptions): Promise<Api> {
  const rateLimit = new RateLimit(settings);
  const sql = connectReader(databaseUrl(settings), 8);
  const spare = connectReader(databaseUrl(settings), 1);
  const context = {
    settings,
    registry,
    sql,
    spare,
    snapshots: new Snapshots(spare, registry),
    ledger: new Ledger(sql),
  };
  // Longer than load balancers keep an idle connection, or they would reuse one as it closes.
  const server = createServer({ keepAliveTimeout: 65_000 }, createListener({ routes, context, rateLimit, headers }));
  const url = await listen(server, settings);
  // Years of days take seconds to read. If this fails, the first request that needs them tries again and says why.
  context.snapshots
    .current()
    .then((snapshot) => context.ledger.allDays(snapshot, snapshot.streams))
    .catch(() => undefined);
  return {
    url,
    async stop() {
      await drain(server);
      rateLimit.stop();
      await Promise.all([sql.end({ timeout: 1 }), spare.end({ timeout: 1 })]);
    },
  };
}
