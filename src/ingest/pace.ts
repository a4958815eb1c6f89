import { sizeOf } from "../model/ranges.js";
import type { Findings, Reading } from "../model/stream.js";

export const FIRST_PACE = 500;

/** Half of the 10,000 logs that most providers put in a reply, so that a burst still fits. */
const EVENTS_A_STEP = 5000;
const STEP_MS = 3000;
const MOST_GROWTH = 64;
/** What a step has fetched is lost if the budget ends inside it, so it takes only a small share of what is left. */
const STEPS_A_BUDGET = 8;
/** The shortest step takes about as many, so nothing is saved below it. */
const FEW_CALLS = 20;

export const eventsIn = ({ transfers, passed, quarantined }: Findings): number =>
  transfers.length + passed.length + quarantined.length;

/** How many positions the next step should read, going by the traffic and the time of the last. */
export function paceAfter(pace: number, size: number, events: number, ms: number): number {
  if (size < 1) return pace;
  const elapsedMs = Math.max(1, ms);
  const byTraffic = (size * EVENTS_A_STEP) / events;
  const room = STEP_MS / elapsedMs;
  // A short read is mostly latency, so a longer one takes less than in proportion.
  const byTime = room > 1 ? Math.max(size * room ** 1.5, pace) : Math.max(size * room, pace / 2);
  return Math.max(1, Math.floor(Math.min(byTraffic, byTime, Math.max(pace, size * MOST_GROWTH))));
}

export const nextPace = (pace: number, reading: Reading, totalMs: number): number =>
  paceAfter(pace, sizeOf(reading.range), eventsIn(reading), totalMs - (reading.overheadMs ?? 0));

/** The most positions to read on a budget, where the last step took `calls` for `size` of them. */
export function affordablePace(callsLeft: number, size: number, calls: number): number {
  const affordable = Math.max(FEW_CALLS, callsLeft / STEPS_A_BUDGET);
  return Math.ceil((Math.max(size, 1) * affordable) / Math.max(calls, 1));
}
