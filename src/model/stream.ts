import { InputError } from "./fault.js";
import { NO_POSITION } from "./imports.js";
import { contains, gaps, type Range, type Ranges, spellRange, union, within } from "./ranges.js";
import { isoOf } from "./time.js";
import type { Place, Quarantined, Transfer } from "./transfer.js";

/** One bridge on one chain. */
export interface StreamKey {
  bridge: string;
  chain: string;
}

export const spellStream = ({ bridge, chain }: StreamKey): string => `${bridge} on ${chain}`;

/** What a stream's positions count: blocks, or Unix seconds where it is read from a protocol's API. */
export type Unit = "block" | "second";

export const spellPosition = (position: number, unit?: Unit): string =>
  unit === "second" ? isoOf(position) : `block ${position}`;

/** Times end as windows do, just after the last second. */
export const spellPositions = (range: Range, unit?: Unit): string =>
  unit === "second"
    ? `times ${isoOf(range.from)} to ${isoOf(range.to + 1)}`
    : `block${range.from === range.to ? "" : "s"} ${spellRange(range)}`;

/** A position as a block number, which a second is not, and which an imported row may lack. */
export const blockOf = <T>(position: T, unit?: Unit): T | null =>
  unit === "second" || position === NO_POSITION ? null : position;

/** Whom a stream's failure is about. The streams of one API fail together, and are reported as one. */
export const subjectOf = (stream: StreamKey & { unit?: Unit }): string =>
  stream.unit === "second" ? `${stream.bridge}'s API` : spellStream(stream);

/** One end of a range as a person gave it: a block, or a time that the chain must be searched for. */
export type Bound = { block: number } | { time: number };

export function checkBounds(unit: Unit | undefined, ...bounds: (Bound | undefined)[]): void {
  if (unit === "second" && bounds.some((bound) => bound && "block" in bound))
    throw new InputError("A stream that is read from a protocol's API has no blocks. Give times instead.");
}

/** A block, as the chain had it when asked. */
export interface Mark {
  position: number;
  hash: string;
  time: number;
}

export interface Tip {
  head: Mark;
  /** What is read at or below this position is settled. */
  finalized: number;
}

export interface Findings {
  transfers: Transfer[];
  quarantined: Quarantined[];
  /** Events that were seen and are not transfers. */
  passed: Place[];
  /** Positions at which the source has the last word: what it no longer gives there is gone. */
  whole?: ReadonlySet<number>;
}

/** All that a stream holds in a range. */
export interface Reading extends Findings {
  /** Empty where the source is at work, and has nothing to give yet. */
  range: Range;
  /** The newest block of the range that the reading vouches for. */
  last: Mark | undefined;
  /** Time that a shorter range would not have saved. */
  overheadMs?: number;
}

export interface Coverage {
  covered: Ranges;
  settled: Ranges;
  /** Every range that may hold rows, also those that a rewind uncovered. */
  seen: Ranges;
}

/** What is left to read in `range`: all that is uncovered, and all that has become final since it was read. */
export const unread = ({ covered, settled }: Coverage, range: Range, finalized: number): Range[] =>
  union([...gaps(range, covered), ...gaps({ from: range.from, to: Math.min(range.to, finalized) }, settled)]);

/** What a rewind uncovered, up to `last`. Its rows may be a fork's, so whoever works on the stream reads it again. */
export const rewound = ({ covered, seen }: Coverage, last: number): Range[] =>
  within({ from: 0, to: last }, seen).flatMap((range) => gaps(range, covered));

/** The last position of the unbroken coverage that begins at `from`. */
export const cursorOf = (covered: Ranges, from: number): number =>
  covered.find((range) => contains(range, from))?.to ?? from - 1;
