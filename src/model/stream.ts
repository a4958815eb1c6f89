import { gaps, type Range, type Ranges, union, within } from "./ranges.js";
import type { Place, Quarantined, Transfer } from "./transfer.js";

/** One bridge on one chain. */
export interface StreamKey {
  bridge: string;
  chain: string;
}

export const spellStream = ({ bridge, chain }: StreamKey): string => `${bridge} on ${chain}`;

/** One end of a range as a person gave it: a block, or a time that the chain must be searched for. */
export type Bound = { block: number } | { time: number };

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
}

/** All that a stream holds in a range. */
export interface Reading extends Findings {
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
  covered.find((range) => range.from <= from && from <= range.to)?.to ?? from - 1;
