import type { Client, WorkflowExecutionInfo } from "@temporalio/client";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { BackfillStatus } from "../../model/orders.js";
import { sizeOf } from "../../model/ranges.js";
import type { Context } from "../context.js";
import { nothing, route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { isoTime } from "./common.js";

const MOST = 50;
const QUERY_MS = 3000;

const backfill = z.object({
  id: z.string().describe("Also its workflow's id in Temporal."),
  bridge: z.string(),
  chain: z.string(),
  startedAt: isoTime,
  progress: z
    .object({
      phase: z.string(),
      isPaused: z.boolean(),
      share: z.number().describe("Of its range that has been read, from 0 to 1."),
      added: z.int().describe("Transfers."),
      error: z.string().nullable(),
    })
    .nullable()
    .describe("Null while no worker answers for it."),
});

const output = z.object({ data: z.array(backfill), hasMore: z.boolean() });

const shareOf = ({ range, left }: BackfillStatus) =>
  range && left !== undefined ? 1 - left / Math.max(1, sizeOf(range)) : 0;

async function describe(temporal: Client, { workflowId: id, startTime }: WorkflowExecutionInfo) {
  const [, bridge = "", chain = ""] = id.split("/");
  const ask = () => temporal.workflow.getHandle(id).query<BackfillStatus>("status");
  const status = await temporal.withDeadline(Date.now() + QUERY_MS, ask).catch(() => null);
  const progress = status && {
    ...{ phase: status.phase, isPaused: status.isPaused, added: status.added, error: status.error ?? null },
    share: shareOf(status),
  };
  return { id, bridge, chain, startedAt: startTime.toISOString(), progress };
}

async function running(context: Context): Promise<z.infer<typeof output>> {
  const query = 'ExecutionStatus = "Running" and WorkflowType = "backfill"';
  const found: WorkflowExecutionInfo[] = [];
  await askTemporal(context, async () => {
    for await (const info of context.temporal.workflow.list({ query })) if (found.push(info) > MOST) break;
  });
  const data = await Promise.all(found.slice(0, MOST).map((info) => describe(context.temporal, info)));
  return { data, hasMore: found.length > MOST };
}

/** The route is public, so however many people ask, the workers are asked once in two seconds. */
const recent = new LRUCache<Context, z.infer<typeof output>>({ max: 1, ttl: 2000, fetchMethod: running });

export const backfillProgressRoute = route({
  path: "/v1/backfills/progress",
  summary: `How far the running backfills are, for the ${MOST} newest`,
  input: nothing,
  output,
  answer: (_, context) => recent.forceFetch(context),
});
