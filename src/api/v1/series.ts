import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { DAY, dayOf, isoOf, now, type Window } from "../../model/time.js";
import { selectStreams } from "../../registry/selection.js";
import {
  AGGREGATES,
  DIMENSIONS,
  findSeries,
  type Interval,
  INTERVALS,
  type MetricName,
  METRICS,
} from "../../store/reads/series.js";
import type { Context } from "../context.js";
import { cursorField, pageOf } from "../cursor.js";
import { listOf, oneOf, printable, unixTime } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { decimal, isoTime, limit, page, periodsOf, scopeOf, streamFilters, timeFilters } from "./common.js";

const MOST_DAYS = 400;

const ends = listOf(printable).optional();

const input = z.strictObject({
  metric: oneOf(Object.keys(METRICS) as MetricName[]).describe(
    Object.entries(METRICS)
      .map(([name, { description, aggregate }]) => `\`${name}\`: ${description} (${aggregate}).`)
      .join(" "),
  ),
  interval: oneOf(INTERVALS).default("day").describe("Weeks begin on Monday."),
  aggregate: oneOf(AGGREGATES).optional().describe("How days make a week or a month. By default the metric's own."),
  groupBy: listOf(oneOf(DIMENSIONS)).optional().describe("Only messages have a `source` and a `destination`."),
  ...streamFilters,
  source: ends.describe("Chains, or the ids of those that have no key."),
  destination: ends,
  ...timeFilters("30 days before `to`"),
  limit: limit(1000, 10_000),
  cursor: cursorField(z.tuple([unixTime, printable, printable, printable, printable])),
});

const point = z.object({
  time: isoTime.describe("The start of the period."),
  days: z.int().describe("How many of the period's days have begun."),
  bridge: z.string().optional(),
  chain: z.string().optional(),
  source: z.string().optional(),
  destination: z.string().optional(),
});

/** The start of the period that holds `day`, or of the one so many `later`. */
function startOf(interval: Interval, day: number, later = 0): number {
  const date = new Date(day * 1000);
  if (interval === "month") return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later) / 1000;
  return day + DAY * (interval === "week" ? 7 * later - ((date.getUTCDay() + 6) % 7) : later);
}

/** Whole periods, up to the end of today. */
function windowOf(interval: Interval, times: { from?: string; to?: string }): Window {
  const days = periodsOf(times, DAY, 30);
  const to = Math.min(startOf(interval, days.to - DAY, 1), dayOf(now()) + DAY);
  if (Math.min(to, days.to) - days.from > MOST_DAYS * DAY)
    throw new InputError(`A series covers at most ${MOST_DAYS} days. Ask for the rest with another from and to.`);
  return { from: startOf(interval, days.from), to };
}

async function seriesOf(asked: z.infer<typeof input>, context: Context) {
  const { metric, interval, aggregate = METRICS[metric].aggregate, groupBy: by = [], limit, cursor } = asked;
  const { source, destination } = asked;
  if (!METRICS[metric].hasEnds && (source || destination || by.includes("source") || by.includes("destination")))
    throw new InputError(`${metric} has no source or destination. Use chain instead.`);
  const chainOf = (typed: string) => (/^0x/i.test(typed) ? typed.toLowerCase() : context.registry.chain(typed).key);
  const found = await findSeries(context.sql, metric, {
    streamIds: idsOf((await scopeOf(context, asked)).streams),
    known: selectStreams(context.registry, []),
    window: windowOf(interval, asked),
    only: { source: source?.map(chainOf), destination: destination?.map(chainOf) },
    ...{ interval, aggregate, by, after: cursor, limit: limit + 1 },
  });
  const { rows, next } = pageOf(found, limit, (row) => [row.time, ...DIMENSIONS.map((name) => row[name])]);
  const data = rows.map((row) => ({
    time: isoOf(row.time),
    days: row.days,
    ...Object.fromEntries(by.map((name) => [name, row[name]])),
    value: row.value,
  }));
  return { data, nextCursor: next ?? null };
}

const LEFT_OUT = "The window is widened to whole periods, and a period with nothing in it is left out.";

export const seriesRoutes = [
  route({
    path: "/v1/series",
    summary: "Counts, active addresses and other metrics by day, week or month, oldest first",
    description: LEFT_OUT,
    cached: true,
    input,
    output: page(point.extend({ value: decimal })),
    answer: seriesOf,
  }),
  route({
    path: "/v1/messages",
    summary: "Counts of messages by source and destination chain, oldest first",
    description: `The metric \`messages\`, for bridges such as Teleporter whose messages carry no amount. ${LEFT_OUT}`,
    cached: true,
    input: input.omit({ metric: true, aggregate: true, groupBy: true, chain: true }),
    output: page(point.omit({ chain: true }).extend({ messages: z.int() })),
    async answer(asked, context) {
      const series = await seriesOf(
        { ...asked, metric: "messages", groupBy: ["bridge", "source", "destination"] },
        context,
      );
      return { ...series, data: series.data.map(({ value, ...rest }) => ({ ...rest, messages: Number(value) })) };
    },
  }),
];
