import { LRUCache } from "lru-cache";
import { z } from "zod";
import { shareOf, stateOf } from "../../model/backfill.js";
import { spellBound } from "../../model/names.js";
import { labelOf } from "../../model/party.js";
import { isoOf } from "../../model/time.js";
import { backfillsFor } from "../../registry/backfills.js";
import { type BackfillRecord, findBackfills } from "../../store/backfills.js";
import { Backfills, type Started } from "../../temporal/backfills.js";
import type { Context } from "../context.js";
import { flag, listOf, text, wholeNumber } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { nothing, route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { bridgeNames, isoTime, limit } from "./common.js";
import { actorFields, rangeFields, withTimes } from "./operator.js";

const MOST_SHOWN = 50;
const NOT_AN_ID = "must be a backfill's number, or its id, which starts with backfill/";

const workflowId = z.string().describe("Its workflow's id in Temporal.");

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
  state: z
    .string()
    .describe(
      "`queued`, `paused`, `retrying` or its phase while it runs. " +
        "Then `done`, `over-budget`, `cancelled`, `failed` or `terminated`.",
    ),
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
    .describe("Null while no worker answers for it, and if it ended before any did."),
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

/** The workflow's id of a backfill that is named by that, or by its number while it runs. */
async function idOf({ sql }: Context, typed: string | number): Promise<string | undefined> {
  // The "+" between a party's bridges arrives as a space unless it was escaped.
  if (typeof typed === "string") return typed.replaceAll(" ", "+");
  return (await findBackfills(sql, { number: typed, isOpen: true }))[0]?.workflowId;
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
      ...rangeFields("By default now."),
      bridge: listOf(text).describe("Names or slugs, as a list or with commas. On each chain they share one scan."),
      reindex: flag.default(false).describe("Reads covered blocks again, and mends what differs."),
      maxCalls: wholeNumber(1, 2 ** 48, "must be a whole number above zero")
        .optional()
        .describe("Stops them all, as `over-budget`, before they make more calls than this."),
      ...actorFields,
    }),
    output: z.object({ data: z.array(started) }),
    async answer({ bridge, maxCalls, by, reason, ...rest }, context) {
      const wish = { ...withTimes(rest), bridges: bridge.map((typed) => context.registry.bridge(typed).name) };
      const requests = backfillsFor(context.registry, context.settings, wish, String);
      const all = await askTemporal(context, () => backfillsOf(context).start(requests, { by, reason }, maxCalls));
      return { data: all.map(startedOf) };
    },
  }),
  route({
    path: "/v1/backfills",
    summary: "Backfills, newest first, and what each has spent",
    admin: true,
    input: z.strictObject({
      bridge: listOf(text).optional(),
      chain: text.optional(),
      ended: flag.default(false).describe("Lists those that have ended, and not those that are running."),
      limit: limit(MOST_SHOWN, 1000),
    }),
    output: z.object({ data: z.array(standing.extend({ startedBy: z.string(), endedAt: isoTime.nullable() })) }),
    async answer({ bridge, chain, ended, limit }, context) {
      const bridges = bridgeNames(context, bridge);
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
      id: z
        .union([text.regex(/^backfill\//, NOT_AN_ID), wholeNumber(1, 2 ** 48, NOT_AN_ID)], NOT_AN_ID)
        .describe("Its `id` or its `number`."),
      ...actorFields,
    }),
    output: z.object({ id: workflowId }),
    async answer({ id: typed, ...by }, context) {
      const id = await idOf(context, typed);
      if (id && (await askTemporal(context, () => backfillsOf(context).cancel(id, by)))) return { id };
      throw new HttpError(404, `No backfill ${typed} is running. GET /v1/backfills lists those that are.`);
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
