import { Fault } from "../model/fault.js";
import { contains, type Range } from "../model/ranges.js";

export interface Page<T> {
  /** In chain order. A page may be empty and still not be the last. */
  items: T[];
  /** Undefined once the range is exhausted. */
  next: string | undefined;
}

const ENOUGH_ITEMS = 5000;
const ENOUGH_MS = 5000;

/** Pages through a range, or through its first whole blocks if it is crowded or slow, so that those can be stored. */
export async function walk<T extends { position: number }>(
  range: Range,
  pageAt: (cursor: string | undefined) => Promise<Page<T>>,
): Promise<{ to: number; items: T[] }> {
  const deadline = performance.now() + ENOUGH_MS;
  const all: T[] = [];
  const upTo = (to: number) => ({ to, items: all.filter(({ position }) => contains({ ...range, to }, position)) });
  for (let cursor: string | undefined; ;) {
    const { items, next } = await pageAt(cursor);
    all.push(...items);
    const reached = all.at(-1)?.position ?? range.from;
    if (next === undefined || reached > range.to) return upTo(range.to);
    if (next === cursor) throw new Fault("unavailable", `an endpoint's cursor does not move on from block ${reached}`);
    if (reached > range.from && (all.length >= ENOUGH_ITEMS || performance.now() > deadline)) return upTo(reached - 1);
    cursor = next;
  }
}
