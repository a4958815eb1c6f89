import { overlaps, type TimedRange } from "../model/imports.js";
import type { Range } from "../model/ranges.js";
import type { Mark } from "../model/stream.js";
import type { Errand, Source } from "../sources/source.js";

/**
 * The times of a range's ends. An end that meets a range which is `known` takes that one's time, since
 * the two become one. So a follower, which goes on from its last block, asks for nothing.
 */
export async function timeRange(
  { source, errand }: { source: Source; errand: Errand },
  { range, last }: { range: Range; last?: Mark },
  known: readonly TimedRange[],
): Promise<TimedRange> {
  const timeAt = async (position: number): Promise<number> => {
    const mark = position === last?.position ? last : await source.mark(position, errand);
    // A height may have no block.
    return mark?.time ?? (position > 0 ? timeAt(position - 1) : 0);
  };
  const holding = (from: number) => known.find((other) => overlaps(other, { from, to: from + 1 }));
  const [since, until] = await Promise.all([
    holding(range.from - 1)?.since ?? timeAt(range.from),
    holding(range.to)?.until ?? timeAt(range.to),
  ]);
  return { from: range.from, to: range.to, since, until };
}
