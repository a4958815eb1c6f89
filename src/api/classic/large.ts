import { z } from "zod";
import { DAY, dayOf, HOUR, type Window } from "../../model/time.js";
import { spellUsd } from "../../model/value.js";
import { countLarge, LARGE_E8 } from "../../store/reads/transfers.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../fields.js";
import { route } from "../http/route.js";
import { totalsByDay } from "../ledger.js";
import { idsOf, type Snapshot, type Stream } from "../snapshot.js";
import { newestTransfers } from "../transfers.js";
import { CAMEL_CASE, chainOrAll, listedOn, timestamp } from "./scope.js";

const MOST_ROWS = 2000;

const filters = z.strictObject({
  chain: chainOrAll,
  starttimestamp: timestamp.default(0).describe("Inclusive."),
  endtimestamp: timestamp.optional().describe("Inclusive. Absent or 0 means now."),
});

const transactions = z.array(
  z.object({
    date: z.int(),
    txHash: z.string().describe("With a `chain:` prefix."),
    from: z.string().nullable(),
    to: z.string().nullable(),
    token: z.string().describe("With a `chain:` prefix."),
    symbol: z.string(),
    amount: z.string(),
    isDeposit: z.boolean().describe("As observed on `chain`."),
    bridge: z.string(),
    chain: z.string(),
    usdValue: z.string(),
  }),
);

interface Scope {
  snapshot: Snapshot;
  streams: readonly Stream[];
  window: Window;
}

async function scopeOf(context: Context, input: z.infer<typeof filters>): Promise<Scope> {
  const snapshot = await context.snapshots.current();
  // "Now" is the end of the running hour, so that an answer holds until the data or the hour changes.
  const to = Math.min((input.endtimestamp || Infinity) + 1, snapshot.hour + HOUR);
  return { snapshot, streams: listedOn(snapshot.streams, input.chain), window: { from: input.starttimestamp, to } };
}

async function newestLarge({ sql }: Context, { streams, window }: Scope, limit: number) {
  const rows = await newestTransfers(sql, { streams, window, minE8: LARGE_E8 }, limit);
  return rows.map(({ stream: { bridge, chain }, ...row }) => ({
    date: row.time,
    txHash: `${chain}:${row.txHash}`,
    from: row.txFrom,
    to: row.txTo,
    token: `${chain}:${row.token}`,
    symbol: row.symbol || "unknown",
    amount: row.amount,
    isDeposit: row.isDeposit,
    bridge: bridge.displayName,
    chain,
    usdValue: spellUsd(row.usdE8 ?? 0n),
  }));
}

/** The window's days, newest first, each with its end and its count of large transfers. */
async function largeByDay({ sql, ledger }: Context, { snapshot, streams, window: { from, to } }: Scope) {
  const start = Math.min(to, dayOf(from + DAY - 1));
  const end = Math.max(start, dayOf(to));
  const [newest, days, oldest] = await Promise.all([
    countLarge(sql, idsOf(streams), { from: end, to }),
    ledger.allDays(snapshot, streams),
    countLarge(sql, idsOf(streams), { from, to: start }),
  ]);
  const whole = Array.from(totalsByDay(days, "large", { from: start, to: end }), (count, i) => ({
    to: start + (i + 1) * DAY,
    count,
  }));
  return [{ to, count: newest }, ...whole.reverse(), { to: start, count: oldest }];
}

export const largeRoutes = [
  route({
    path: "/largetransactions/:chain",
    summary: "The newest 2,000 transfers worth more than $10,000",
    cached: true,
    aliases: CAMEL_CASE,
    input: filters,
    output: transactions,
    answer: async (input, context) => newestLarge(context, await scopeOf(context, input), MOST_ROWS),
  }),
  route({
    path: "/v2/largetransactions/:chain",
    summary: "Transfers worth more than $10,000, in pages, newest first",
    cached: true,
    aliases: CAMEL_CASE,
    input: filters.extend({
      limit: wholeNumber(1, MOST_ROWS).default(100),
      offset: wholeNumber(0, 2 ** 31 - 1).default(0),
    }),
    output: z.object({ total: z.int(), limit: z.int(), offset: z.int(), transactions }),
    async answer({ limit, offset, ...input }, context) {
      const scope = await scopeOf(context, input);
      // The counts lead to the day in which the page starts, so no offset reads the rows of the days after it.
      let total = 0;
      let start: { to: number; skip: number } | undefined;
      for (const { to, count } of await largeByDay(context, scope)) {
        if (offset < total + count) start ??= { to, skip: offset - total };
        total += count;
      }
      if (!start) return { total, limit, offset, transactions: [] };
      const window = { from: scope.window.from, to: start.to };
      const rows = await newestLarge(context, { ...scope, window }, start.skip + limit);
      return { total, limit, offset, transactions: rows.slice(start.skip) };
    },
  }),
];
