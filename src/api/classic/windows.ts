// The windows of the classic routes. They follow the clock, never the data.
import { DAY, dayOf, HOUR } from "../../model/time.js";
import type { Flow } from "../../store/reads/ledger.js";
import type { Context } from "../context.js";
import type { Snapshot, Stream } from "../snapshot.js";
import { usdOf } from "../usd.js";
import { mirroredOn, observedOn } from "./scope.js";

/** The same date a month earlier, or that month's last day if it is too short. */
function monthBefore(day: number): number {
  const date = new Date(day * 1000);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return Math.min(Date.UTC(year, month - 1, date.getUTCDate()), Date.UTC(year, month, 0)) / 1000;
}

function windowsAt(hour: number) {
  const today = dayOf(hour);
  const days = (from: number, to = today) => ({ source: "recentDays" as const, from, to });
  return {
    lastHour: { source: "hours" as const, from: hour - HOUR, to: hour },
    last24h: { source: "hours" as const, from: hour - DAY, to: hour },
    today: days(today, today + DAY),
    lastDay: days(today - DAY),
    dayBefore: days(today - 2 * DAY, today - DAY),
    week: days(today - 7 * DAY),
    month: days(today - 30 * DAY),
    calendarMonth: days(monthBefore(today)),
  };
}

export type WindowName = keyof ReturnType<typeof windowsAt>;

function sum(flows: readonly Flow[]): Flow {
  const total = { depositE8: 0n, withdrawalE8: 0n, deposits: 0, withdrawals: 0 };
  for (const flow of flows) {
    total.depositE8 += flow.depositE8;
    total.withdrawalE8 += flow.withdrawalE8;
    total.deposits += flow.deposits;
    total.withdrawals += flow.withdrawals;
  }
  return total;
}

const mirror = (flow: Flow): Flow => ({
  depositE8: flow.withdrawalE8,
  withdrawalE8: flow.depositE8,
  deposits: flow.withdrawals,
  withdrawals: flow.deposits,
});

/** Halved, so that a transfer that is seen at both ends counts once. */
export const volumeOf = (flow: Flow): number => usdOf(flow.depositE8 + flow.withdrawalE8) / 2;

/** Reads what the streams did lately, and returns the ways to add it up. */
export async function recentFlows({ ledger }: Context, snapshot: Snapshot, streams: readonly Stream[]) {
  const [hours, recentDays] = await Promise.all([
    ledger.hours(snapshot, streams),
    ledger.recentDays(snapshot, streams),
  ]);
  const periods = new Map(streams.map((stream, i) => [stream, { hours: hours[i], recentDays: recentDays[i] }]));
  const windows = windowsAt(snapshot.hour);

  function observed(name: WindowName, some: readonly Stream[]): Flow {
    const { source, from, to } = windows[name];
    const inWindow = (stream: Stream) =>
      periods.get(stream)?.[source]?.filter(({ period }) => from <= period && period < to) ?? [];
    return sum(some.map((stream) => sum(inWindow(stream))));
  }

  /** A chain's own rows, and the mirror of the bridges that have it as their destination. */
  const onChain = (name: WindowName, chain: string, some = streams): Flow =>
    sum([observed(name, observedOn(some, chain)), mirror(observed(name, mirroredOn(some, chain)))]);

  return { observed, onChain };
}

export type RecentFlows = Awaited<ReturnType<typeof recentFlows>>;

export async function allRecentFlows(context: Context): Promise<RecentFlows & Snapshot> {
  const snapshot = await context.snapshots.current();
  return { ...snapshot, ...(await recentFlows(context, snapshot, snapshot.streams)) };
}
