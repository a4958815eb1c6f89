import { sizeOf } from "../model/ranges.js";
import type { Reading } from "../model/stream.js";

export const FIRST_PACE = 500;

/** Half of the 10,000 logs that most providers put in a reply, so that a burst still fits. */
const EVENTS_A_STEP = 5000;
const STEP_MS = 3000;
const MOST_GROWTH = 16;

/** How many positions the next step should read, going by the traffic and the time of the last. */
export function nextPace(pace: number, reading: Reading, totalMs: number): number {
  const { range, transfers, passed, quarantined, overheadMs = 0 } = reading;
  const elapsedMs = Math.max(1, totalMs - overheadMs);
  const size = sizeOf(range);
  if (size < 1) return pace;
  const byTraffic = (size * EVENTS_A_STEP) / (transfers.length + passed.length + quarantined.length);
  // A short read is mostly latency, and says little of how long a full one takes.
  const byTime = Math.max((size * STEP_MS) / elapsedMs, elapsedMs < STEP_MS ? pace : pace / 2);
  return Math.max(1, Math.floor(Math.min(byTraffic, byTime, Math.max(pace, size * MOST_GROWTH))));
}
