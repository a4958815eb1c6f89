// History that was copied from a bridges-server. It stands in for a range until the range is read.
import { contains, type Range, type Ranges, spanOf, union } from "./ranges.js";
import type { Coverage, Unit } from "./stream.js";
import { HOUR } from "./time.js";
import type { Place } from "./transfer.js";

/** The ordinals that mark an imported transfer, and an imported sum of one hour. A source's count from 0. */
export const IMPORTED = -1;
export const IMPORTED_SUM = -2;

/** The position of an imported row that is placed by its time alone. */
export const NO_POSITION = -1;

/** Blocks that have been read, with the times of the first and the last. */
export interface TimedRange extends Range {
  since: number;
  until: number;
}

/** What a stream's writers must know of its imported rows. */
export interface Imports {
  /** Bounds on the positions of those that have one, on the times of the others, and on the times of sums. */
  blocks?: Range;
  times?: Range;
  sums?: Range;
  /** Present once a stream of blocks may hold rows that have none. Every write then adds its range. */
  timed?: TimedRange[];
}

export const overlaps = (a: Range | undefined, b: Range): boolean => !!a && a.from <= b.to && b.from <= a.to;

/** The least range that holds `bounds` and all the values. */
export const widened = (bounds: Range | undefined, values: readonly number[]): Range | undefined =>
  values.length === 0 ? bounds : spanOf(bounds ? [bounds.from, bounds.to, ...values] : values);

/** Whether two ranges overlap or touch. */
export const meets = (a: Range, { from, to }: Range): boolean => overlaps(a, { from: from - 1, to: to + 1 });

/** Ranges that meet become one, which takes in the seconds between their blocks. */
export function withTimed(timed: readonly TimedRange[], added: TimedRange): TimedRange[] {
  const joined = [added, ...timed.filter((range) => meets(range, added))].reduce((a, b) => ({
    from: Math.min(a.from, b.from),
    to: Math.max(a.to, b.to),
    since: Math.min(a.since, b.since),
    until: Math.max(a.until, b.until),
  }));
  return [...timed.filter((range) => !meets(range, added)), joined];
}

export const secondsOf = (timed: readonly TimedRange[] = []): Ranges =>
  union(timed.map(({ since, until }) => ({ from: since, to: until })));

export interface Importing extends Pick<Coverage, "seen"> {
  unit: Unit;
  imports: Imports | undefined;
}

/** The seconds that have been read. Of a stream of blocks, they are known only once it is timed. */
export const secondsRead = ({ unit, seen, imports }: Importing): Ranges =>
  unit === "second" ? seen : secondsOf(imports?.timed);

/** Tells whether an imported row's place has been read. A sum gives way to any part of its hour. */
export function readIn(stream: Importing): (row: Pick<Place, "position" | "time" | "ordinal">) => boolean {
  const seconds = secondsRead(stream);
  return ({ position, time, ordinal }) => {
    if (position !== NO_POSITION) return stream.seen.some((range) => contains(range, position));
    const span = { from: time, to: ordinal === IMPORTED_SUM ? time + HOUR - 1 : time };
    return seconds.some((range) => overlaps(range, span));
  };
}
