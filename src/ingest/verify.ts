import { randomInt } from "node:crypto";
import { gaps, type Range, type Ranges, restAfter, sizeOf, spanOf, totalSize, union, within } from "../model/ranges.js";
import type { StreamKey, Unit } from "../model/stream.js";
import { END_OF_TIME, hoursOfDay } from "../model/time.js";
import { explain } from "../runtime/secrets.js";
import { daysIn, totalsHold } from "../store/rollups.js";
import { loadStream } from "../store/streams.js";
import { Ingest } from "./ingest.js";
import type { Services } from "./services.js";
import { readInSteps } from "./steps.js";

interface Mismatch {
  range: Range;
  /** On the chain and not in the store. */
  missing: number;
  /** In the store and not on the chain, or not so. */
  extra: number;
}

export interface Verdict extends StreamKey {
  unit: Unit;
  gaps: Range[];
  daysChecked: number;
  /** Days whose totals are not the sums of their rows. */
  wrongDays: number[];
  blocksSampled: number;
  mismatches: Mismatch[];
  /** Why the samples could not be read. */
  error?: string;
}

const SAMPLE_BLOCKS = 500;

/** One sample from each of `count` equal parts of `ranges`, so that they spread over the whole. */
function samplesOf(ranges: Ranges, count: number): Range[] {
  const total = totalSize(ranges);
  if (total <= count * SAMPLE_BLOCKS) return [...ranges];
  const part = Math.floor(total / count);
  return union(
    Array.from({ length: count }, (_, i) => {
      const { from, to } = restAfter(ranges, i * part + randomInt(part - SAMPLE_BLOCKS + 1)) as Range;
      return { from, to: Math.min(to, from + SAMPLE_BLOCKS - 1) };
    }),
  );
}

async function reread(ingest: Ingest, sample: Range): Promise<Mismatch[]> {
  const mismatches = [];
  for await (const reading of readInSteps(ingest.reader, sample, ingest.errand)) {
    const { added, reorged, dropped, unseen } = await ingest.compare(reading);
    const extra = [...reorged, ...dropped, ...unseen];
    const blocks = [...added, ...extra].map(({ position }) => position);
    if (blocks.length > 0) mismatches.push({ range: spanOf(blocks), missing: added.length, extra: extra.length });
  }
  return mismatches;
}

/** Checks a stream's coverage for gaps, its totals against its rows, and samples of its rows against the chain. It changes nothing. */
export async function verifyStream(
  services: Services,
  key: StreamKey,
  { samples, blocks }: { samples: number; blocks: Range },
): Promise<Verdict> {
  const { id, bridge, chain, unit, covered, settled } = await loadStream(services.sql, key);
  const span = {
    from: Math.max(blocks.from, covered[0]?.from ?? 0),
    to: Math.min(blocks.to, covered.at(-1)?.to ?? -1),
  };
  const days = await daysIn(services.sql, { from: 0, to: END_OF_TIME }, { streams: [key] });
  const verdict: Verdict = {
    bridge,
    chain,
    unit,
    gaps: gaps(span, covered),
    daysChecked: days.length,
    wrongDays: [],
    blocksSampled: 0,
    mismatches: [],
  };
  for (const { day } of days) if (!(await totalsHold(services.sql, id, hoursOfDay(day)))) verdict.wrongDays.push(day);
  try {
    for (const sample of samples > 0 ? samplesOf(within(blocks, settled), samples) : []) {
      verdict.mismatches.push(...(await reread(await Ingest.open(services, key), sample)));
      verdict.blocksSampled += sizeOf(sample);
    }
  } catch (error) {
    verdict.error = explain(error);
  }
  return verdict;
}
