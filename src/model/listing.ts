// What has been fetched of a protocol's API, kept for the streams that share it.
import { gaps, type Range, type Ranges, union } from "./ranges.js";
import type { Findings } from "./stream.js";

/** One of the API's records, mapped. */
export interface Entry {
  id: string;
  position: number;
  byChain: ReadonlyMap<string, Findings>;
}

/** For each age at which records are read: the seconds that were fetched when they were at least that old. */
export type Listed = ReadonlyMap<number, Ranges>;

/** A place in a feed. All that is newer than `position`, and a part of that second, came before it. */
export interface Bookmark {
  position: number;
  /** Null where the feed ends. */
  cursor: string | null;
  /** The head when the page before it was fetched. */
  asOf: number;
}

/** A window's records, or a page's. */
export interface Batch {
  entries: readonly Entry[];
  /** The head when the fetch began. */
  asOf: number;
  /** The seconds that are complete with these entries. */
  marks: readonly { age: number; range: Range }[];
  bookmark?: Bookmark;
}

export interface Excerpt {
  /** As it stood at the same moment as the rest. */
  listed: Listed;
  found: { position: number; findings: Findings }[];
  /** The seconds that have a record, on any chain. */
  occupied: number[];
}

/** Holds one API's records. A record is replaced by a later copy, and is never removed for being absent from one. */
export interface Shelf {
  listed(): Promise<Listed>;
  put(batch: Batch): Promise<void>;
  get(chain: string, range: Range): Promise<Excerpt>;
  /** The nearest few at or after `position`, nearest first. */
  bookmarks(position: number): Promise<Bookmark[]>;
  /** Drops the bookmarks that are as old as `asOf`, or older. */
  dropBookmarks(asOf: number): Promise<void>;
  /** Has the range fetched again. */
  forget(range: Range): Promise<void>;
}

/** For each age, the part of `range` that has reached it. */
export const agedParts = (range: Range, head: number, ages: readonly number[]): Batch["marks"] =>
  ages.map((age) => ({ age, range: { from: range.from, to: Math.min(range.to, head - age) } }));

/** The parts of `range` that were never fetched, or not since they reached one of the ages. */
export const outOfDate = (listed: Listed, range: Range, head: number, ages: readonly number[]): Range[] =>
  union(agedParts(range, head, ages).flatMap((part) => gaps(part.range, listed.get(part.age) ?? [])));
