import { z } from "zod";
import { groupBy } from "../../model/collections.js";
import type { Range } from "../../model/ranges.js";
import { blockOf, spellStream, type StreamKey, type Unit } from "../../model/stream.js";
import { isoOf } from "../../model/time.js";
import type { Extent } from "../../model/withholding.js";
import { type CoveredSpan, coveredSpans } from "../../store/reads/coverage.js";
import type { StreamStatus } from "../../store/status.js";
import { cursorField, pageOf } from "../cursor.js";
import { listOf, oneOf } from "../fields.js";
import { route } from "../http/route.js";
import { statusesOf } from "../statuses.js";
import { isoTime, limit, page, streamFilters, wanted } from "./common.js";

const STATES = ["following", "catching-up", "idle", "stopped", "paused", "failing", "stalled"] as const;

const times = z.object({ from: isoTime, to: isoTime });
const blocks = z.object({
  fromBlock: z.int().nullable(),
  toBlock: z.int().nullable().describe("Inclusive."),
  times: times.optional().describe("In place of the blocks, for a stream that is read from a protocol's API."),
});

export const extent = z.object({
  from: isoTime.nullable(),
  to: isoTime.nullable().describe("Exclusive. With neither this nor `toBlock`, it has no end."),
  fromBlock: z.int().nullable(),
  toBlock: z.int().nullable().describe("Inclusive."),
});

export const shownExtent = ({ from, to, fromBlock, toBlock }: Extent): z.infer<typeof extent> => ({
  from: from === null ? null : isoOf(from),
  to: to === null ? null : isoOf(to),
  fromBlock,
  toBlock,
});

const stream = z.object({
  bridge: z.string(),
  chain: z.string(),
  state: z
    .enum(STATES)
    .describe("`idle`: not followed. `stopped`: no longer followed, on purpose. `stalled`: no worker moves it."),
  cursor: z.int().nullable().describe("The last block of the follower's unbroken coverage."),
  head: z.int().nullable(),
  lagBlocks: z.int().nullable(),
  lagSeconds: z.int().nullable().describe("The age of the newest block that was read."),
  coverage: z.array(
    blocks.extend({
      times: times
        .nullable()
        .describe(
          "A window that is known to lie inside these blocks. In it, no volume means none, unless it is `withheld`.",
        ),
    }),
  ),
  settled: z.array(blocks).describe("What was final when it was read."),
  gaps: z.array(blocks).describe("Unread blocks between the covered ones."),
  transfers: z.int().describe("Imported ones too, though they are not coverage."),
  unpriced: z.int(),
  quarantined: z.int().describe("Events that the adapter could not map. They are in no total."),
  withheld: z.array(extent).describe("Ranges that an operator has taken out of every total, list and feed for now."),
  pausedAt: isoTime.nullable(),
  lastError: z.object({ kind: z.string(), message: z.string(), block: z.int().nullable(), time: isoTime }).nullable(),
});

const blocksOf = ({ from, to }: Range, unit?: Unit) =>
  unit === "second"
    ? { fromBlock: null, toBlock: null, times: { from: isoOf(from), to: isoOf(to + 1) } }
    : { fromBlock: from, toBlock: to };

function timesOf(span: CoveredSpan | undefined) {
  const { from, to } = span ?? {};
  return from && to && from < to ? { from: isoOf(from), to: isoOf(to) } : null;
}

/** A stream that has never been started has no status. */
function describe(key: StreamKey, status: StreamStatus | undefined, spans: CoveredSpan[]): z.infer<typeof stream> {
  const { covered = [], settled = [], gaps = [], unit, pause, lastError: error } = status ?? {};
  return {
    // Not spread: an object that begins with a spread is many times slower to fill.
    bridge: key.bridge,
    chain: key.chain,
    state: status?.state ?? "idle",
    cursor: blockOf(status?.cursor ?? null, unit),
    head: blockOf(status?.head ?? null, unit),
    lagBlocks: status?.lagBlocks ?? null,
    lagSeconds: status?.lagSeconds ?? null,
    coverage: covered.map((range) => {
      const { fromBlock, toBlock, times } = blocksOf(range, unit);
      return { fromBlock, toBlock, times: times ?? timesOf(spans.find((span) => span.fromBlock === range.from)) };
    }),
    settled: settled.map((range) => blocksOf(range, unit)),
    gaps: gaps.map((range) => blocksOf(range, unit)),
    transfers: status?.transfers ?? 0,
    unpriced: status?.unpriced ?? 0,
    quarantined: status?.quarantined ?? 0,
    withheld: status?.withheld.map(shownExtent) ?? [],
    // Who paused it and why is for operators, and this route is public.
    pausedAt: pause ? isoOf(pause.at) : null,
    lastError: error ? { kind: error.kind, message: error.message, block: error.block, time: isoOf(error.at) } : null,
  };
}

export const streamsRoute = route({
  path: "/v1/streams",
  summary: "What has been read of each bridge on each chain",
  description: "A stream that has never been started is `idle`, with no coverage.",
  input: z.strictObject({
    ...streamFilters,
    state: listOf(oneOf(STATES)).optional(),
    limit: limit(2000, 2000),
    cursor: cursorField(z.string()),
  }),
  output: page(stream),
  async answer({ state, limit, cursor = "", ...filters }, context) {
    const isWanted = wanted(context, filters);
    const statuses = await statusesOf(context);
    const registered = context.registry.bridges.flatMap(({ name, chains }) =>
      chains.map((chain) => ({ bridge: name, chain })),
    );
    const all = new Map<string, { key: StreamKey; status?: StreamStatus }>();
    for (const key of registered) all.set(spellStream(key), { key });
    for (const status of statuses) {
      all.set(spellStream(status), { key: { bridge: status.bridge, chain: status.chain }, status });
    }
    const listed = [...all]
      .filter(([name, { key }]) => name > cursor && isWanted(key.bridge, key.chain))
      .filter(([, { status }]) => state?.includes(status?.state ?? "idle") ?? true)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const { rows, next } = pageOf(listed, limit, ([name]) => name);
    const ids = rows.flatMap(([, { status }]) => status?.id ?? []);
    const spans = groupBy(await coveredSpans(context.sql, ids), ({ streamId }) => streamId);
    const data = rows.map(([, { key, status }]) => describe(key, status, (status && spans.get(status.id)) ?? []));
    return { data, nextCursor: next ?? null };
  },
});
