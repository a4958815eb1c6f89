import type { BackfillRequest } from "../model/orders.js";
import { type Range, sizeOf, totalSize } from "../model/ranges.js";
import type { Unit } from "../model/stream.js";
import { onTab, type Tab } from "../sources/meter.js";
import { paceAfter } from "./pace.js";
import { rangeOf } from "./plans.js";
import { Readership } from "./readership.js";
import type { Services } from "./services.js";

export interface Estimate {
  range: Range;
  unit: Unit;
  /** Positions that are still to be read. */
  left: number;
  calls: number;
  transfers: number;
  seconds: number;
  /** What the estimate itself cost. */
  callsSpent: number;
}

const SAMPLES = 4;
const FIRST_SAMPLE = 100;
/** A sample that takes this many calls shows what a position costs. In a smaller one, what every step costs prevails. */
const TELLING_CALLS = 12;
/** What a backfill reaches where nothing throttles it, by docs/performance.md. */
const REQUESTS_AT_ONCE = 12;
const TRANSFERS_A_SECOND = 50_000;

class Tally implements Tab {
  calls = 0;
  waitedMs = 0;

  charge(calls: number): Promise<void> {
    this.calls += calls;
    return Promise.resolve();
  }

  waited(ms: number): void {
    this.waitedMs += ms;
  }
}

/** Cuts ranges into runs of about equal length. */
function shares(ranges: readonly Range[], count: number): Range[][] {
  const length = Math.ceil(totalSize(ranges) / count);
  const runs: Range[][] = [];
  let passed = 0;
  for (const range of ranges) {
    for (let { from } = range; from <= range.to;) {
      const part = { from, to: Math.min(range.to, from + length - (passed % length) - 1) };
      (runs[Math.floor(passed / length)] ??= []).push(part);
      passed += sizeOf(part);
      from = part.to + 1;
    }
  }
  return runs;
}

/** Reads a few samples, spread over what is left to read, and stores nothing. */
export function estimate(services: Services, request: BackfillRequest): Promise<Estimate> {
  const tab = new Tally();
  return onTab.run(tab, async () => {
    const { source, range } = await rangeOf(services, request);
    const streams = await Readership.open(services, request, { isRepair: request.reindex });
    if (streams.losses.error) throw new Error(streams.losses.error);
    const todo = streams.gaps(range);
    const sums = { calls: todo.length > 0 ? tab.calls : 0, transfers: 0, waitedMs: 0 };
    let pace = FIRST_SAMPLE;

    async function sample({ from, to }: Range) {
      const { calls, waitedMs } = tab;
      const { reached, events, ms, parts } = await streams.fetch({ from, to: Math.min(to, from + pace - 1) });
      const transfers = parts.flatMap(({ fetched }) => fetched.flatMap(({ reading }) => reading.transfers)).length;
      const size = sizeOf(reached);
      const next = Math.min(4 * pace, paceAfter(pace, size, events, ms));
      return { size, next, transfers, calls: tab.calls - calls, waitedMs: tab.waitedMs - waitedMs };
    }

    for (const [i, share] of shares(todo, SAMPLES).entries()) {
      const longest = share.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
      // The first read also learns the endpoint's limits, which a backfill does only once.
      if (i === 0) sums.calls += (await sample(longest)).calls;
      let taken = await sample(longest);
      const isTelling = () => taken.calls >= TELLING_CALLS || taken.next <= pace || pace >= sizeOf(longest);
      while (taken.size < 1 || !isTelling()) {
        pace = taken.next;
        taken = await sample(longest);
      }
      const times = totalSize(share) / taken.size;
      for (const sum of ["calls", "transfers", "waitedMs"] as const) sums[sum] += taken[sum] * times;
    }

    const { mostRate } = services.sources.setupOf(services.registry.chain(request.chain)).meter;
    const seconds = Math.max(
      sums.waitedMs / 1000 / REQUESTS_AT_ONCE,
      sums.calls / mostRate,
      sums.transfers / TRANSFERS_A_SECOND,
    );
    return {
      ...{ range, unit: source.unit ?? "block", left: totalSize(todo), callsSpent: tab.calls },
      ...{ calls: Math.round(sums.calls), transfers: Math.round(sums.transfers), seconds: Math.ceil(seconds) },
    };
  });
}
