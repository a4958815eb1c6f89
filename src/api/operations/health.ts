import { z } from "zod";
import { ping } from "../../store/reads/pool.js";
import type { Context } from "../context.js";
import { awaitFor } from "../http/load.js";
import { nothing, Reply, route } from "../http/route.js";

const PATIENCE_MS = 2000;

/** How long the database took to answer, in milliseconds. Undefined if it did not. */
export async function databaseLatency({ spare }: Context): Promise<number | undefined> {
  const since = performance.now();
  const answered = ping(spare).then(
    () => performance.now() - since,
    () => undefined,
  );
  return awaitFor(PATIENCE_MS, answered, () => undefined);
}

export const healthRoutes = [
  route({
    path: "/health",
    summary: "Whether the process is alive",
    vital: true,
    input: nothing,
    output: z.object({ status: z.literal("ok") }),
    answer: () => ({ status: "ok" as const }),
  }),
  route({
    path: "/health/ready",
    summary: "Whether the API can answer",
    description: "503 while the database is down. Reads need nothing else.",
    vital: true,
    input: nothing,
    output: z.object({ status: z.enum(["ok", "down"]) }),
    async answer(_, context) {
      const isUp = (await databaseLatency(context)) !== undefined;
      return new Reply({ status: isUp ? "ok" : "down" } as const, { status: isUp ? 200 : 503 });
    },
  }),
];
