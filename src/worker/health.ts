import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { InputError, messageOf } from "../model/fault.js";

const PATIENCE_MS = 3000;

/** What a worker can tell of itself. */
export interface Probes {
  isPolling(): boolean;
  database(): Promise<unknown>;
  temporal(): Promise<unknown>;
}

/** Off unless it is set, because several workers may share a machine. */
export function healthPort(typed = process.env.WORKER_HEALTH_PORT): number | undefined {
  if (!typed?.trim()) return undefined;
  const { data } = z.coerce.number().int().min(1).max(65_535).safeParse(typed);
  if (data) return data;
  throw new InputError("WORKER_HEALTH_PORT must be a port from 1 to 65535. Correct it in the environment or in .env.");
}

/** Whether `ask` succeeds in time. Callers share the question in flight, so that none pile up during an outage. */
function probe(ask: () => Promise<unknown>): () => Promise<boolean> {
  let asked: Promise<boolean> | undefined;
  return () => {
    asked ??= ask()
      .then(
        () => true,
        () => false,
      )
      .finally(() => (asked = undefined));
    return Promise.race([asked, sleep(PATIENCE_MS, false)]);
  };
}

/** Like the API's: `/health` says whether to restart the worker, and `/health/ready` whether it can work. */
export async function serveHealth(probes: Probes, host: string, port: number): Promise<void> {
  const dependencies = [probe(() => probes.database()), probe(() => probes.temporal())];

  async function checksAt(path: string | undefined): Promise<object | undefined> {
    if (path === "/health") return { polling: probes.isPolling() };
    if (path !== "/health/ready") return undefined;
    const [database, temporal] = await Promise.all(dependencies.map((answers) => answers()));
    return { polling: probes.isPolling(), database, temporal };
  }

  const server = createServer((request, response) => {
    void checksAt(request.url?.split("?")[0]).then((checks) => {
      if (!checks) return response.writeHead(404).end();
      const isUp = Object.values(checks).every(Boolean);
      response.writeHead(isUp ? 200 : 503, { "content-type": "application/json" });
      return response.end(JSON.stringify({ status: isUp ? "ok" : "down", ...checks }));
    });
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new InputError(
      `The worker cannot listen on ${host}:${port} (${messageOf(error)}). Give each its own WORKER_HEALTH_PORT.`,
    );
  });
}
