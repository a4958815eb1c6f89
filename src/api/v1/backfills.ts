import { LRUCache } from "lru-cache";
import { z } from "zod";
import { shareOf, stateOf } from "../../model/backfill.js";
import { spellBound } from "../../model/names.js";
import { labelOf } from "../../model/party.js";
import { isoOf } from "../../model/time.js";
import { backfillsFor } from "../../registry/backfills.js";
import { bridgesNamed } from "../../registry/selection.js";
import { parseTime } from "../../runtime/times.js";
import type { BackfillRecord } from "../../store/backfills.js";
import { Backfills, type Started } from "../../temporal/backfills.js";
import type { Context } from "../context.js";
import { flag, wholeNumber } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { nothing, route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { isoTime, limit } from "./common.js";

const MOST_SHOWN = 50;

const text = z.string("must be text");
const time = z.union([text, z.int().transform(String)], "must be a time").optional();
const block = wholeNumber(0, 2 ** 48, "must be a block's number").optional();
const workflowId = z.string().describe("Its workflow's id in Temporal.");

const actor = { by: text.default("the API").describe("Who, for the log."), reason: text.optional() };

const started = z.object({
  id: workflowId,
  number: z.int().describe("As `bridgeflow backfills` shows it."),
  bridge: z.string().describe("Of several that share a scan, a label for them all."),
  bridges: z.array(z.string()),
  chain: z.string(),
});

const standing = started.extend({
  from: z.string(),
  to: z.string(),
  reindex: z.boolean(),
  state: z.string().describe("`queued`, `paused`, `retrying`, its phase, or how it ended."),
  calls: z.int().describe("To its chain's endpoints or its API, so far."),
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

const startedOf = ({ workflowId: id, number, request }: Started) => ({
  id,
  number,
  bridge: labelOf(request),
  bridges: request.bridges,
  chain: request.chain,
});

function standingOf(record: BackfillRecord): z.infer<typeof standing> {
  const { request, status, calls, startedAt } = record;
  const progress = status && {
    phase: status.phase,
    isPaused: status.isPaused,
    share: shareOf(record),
    added: status.added,
    error: status.error ?? null,
  };
  const range = { from: spellBound(request.from), to: spellBound(request.to), reindex: request.reindex ?? false };
  return { ...startedOf(record), ...range, state: stateOf(record), calls, startedAt: isoOf(startedAt), progress };
}

const backfillsOf = ({ temporal, sql }: Context) => new Backfills(temporal, sql);

/** A name that is only a comma must not stand for every bridge. */
function namesIn({ registry }: Context, typed: string): string[] {
  const bridges = bridgesNamed(registry, [typed]);
  return (bridges.length > 0 ? bridges : [registry.bridge(typed)]).map(({ name }) => name);
}

export const backfillRoutes = [
  route({
    method: "post",
    path: "/v1/backfills",
    summary: "Start a backfill on each chosen chain",
    description: "By times or by blocks. If the same backfill is running, it goes on and is returned.",
    admin: true,
    status: 202,
    input: z.strictObject({
      bridge: text.describe("Names or slugs, with commas between them. On each chain they share one scan."),
      chain: text.optional().describe("By default all of their chains."),
      from: time.describe("Inclusive. ISO 8601, Unix seconds, or an age such as `7d`."),
      to: time.describe("Exclusive. By default now."),
      fromBlock: block,
      toBlock: block.describe("Inclusive."),
      reindex: flag.default(false).describe("Reads covered blocks again, and mends what differs."),
      maxCalls: wholeNumber(1, 2 ** 48, "must be a whole number above zero")
        .optional()
        .describe("Stops them all, as `over-budget`, before they make more calls than this."),
      ...actor,
    }),
    output: z.object({ data: z.array(started) }),
    async answer({ bridge, from, to, maxCalls, by, reason, ...rest }, context) {
      const times = { from: from ? parseTime(from) : undefined, to: to ? parseTime(to) : undefined };
      const wish = { ...rest, ...times, bridges: namesIn(context, bridge) };
      const requests = backfillsFor(context.registry, context.settings, wish, (field) => field);
      const all = await askTemporal(context, () => backfillsOf(context).start(requests, { by, reason }, maxCalls));
      return { data: all.map(startedOf) };
    },
  }),
  route({
    path: "/v1/backfills",
    summary: "Backfills, newest first, and what each has spent",
    admin: true,
    input: z.strictObject({
      bridge: text.optional(),
      chain: text.optional(),
      ended: flag.default(false).describe("Lists those that have ended, and not those that are running."),
      limit: limit(MOST_SHOWN, 1000),
    }),
    output: z.object({ data: z.array(standing.extend({ startedBy: z.string(), endedAt: isoTime.nullable() })) }),
    async answer({ bridge, chain, ended, limit }, context) {
      const bridges = bridge === undefined ? [] : namesIn(context, bridge);
      const filter = { bridges, chain: chain && context.registry.chain(chain).key, isOpen: !ended, limit };
      const records = await backfillsOf(context).find(filter);
      return {
        data: records.map((record) => ({
          ...standingOf(record),
          startedBy: record.startedBy,
          endedAt: record.endedAt === null ? null : isoOf(record.endedAt),
        })),
      };
    },
  }),
  route({
    method: "delete",
    path: "/v1/backfills",
    summary: "Cancel a backfill",
    description: "What it has stored stays.",
    admin: true,
    status: 202,
    input: z.strictObject({
      id: workflowId.startsWith("backfill/", "must be a backfill's, which starts with backfill/"),
      ...actor,
    }),
    output: z.object({ id: workflowId }),
    async answer({ id, ...by }, context) {
      if (await askTemporal(context, () => backfillsOf(context).cancel(id, by))) return { id };
      throw new HttpError(404, `No backfill ${id} is running. GET /v1/backfills lists those that are.`);
    },
  }),
];

const running = z.object({ data: z.array(standing), hasMore: z.boolean() });

/** The route is public, so however many people ask, the workers are asked once in two seconds. */
const recent = new LRUCache<Context, z.infer<typeof running>>({
  max: 1,
  ttl: 2000,
  async fetchMethod(context) {
    const records = await backfillsOf(context).find({ isOpen: true, limit: MOST_SHOWN + 1 });
    return { data: records.slice(0, MOST_SHOWN).map(standingOf), hasMore: records.length > MOST_SHOWN };
  },
});

export const backfillProgressRoute = route({
  path: "/v1/backfills/progress",
  summary: `How far the running backfills are, for the ${MOST_SHOWN} newest`,
  input: nothing,
  output: running,
  answer: (_, context) => recent.forceFetch(context),
});
