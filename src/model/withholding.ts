import { InputError } from "./fault.js";
import type { Bound, StreamKey } from "./stream.js";
import { isoOf } from "./time.js";

/** A part of a stream. Blocks are included, and the time `to` is not. An end that is null is open. */
export interface Extent {
  from: number | null;
  to: number | null;
  fromBlock: number | null;
  toBlock: number | null;
}

export interface Withholding extends StreamKey, Extent {
  id: number;
  at: number;
  by: string;
  reason: string | null;
}

/** Without `to`, it takes in all that is still to come. */
export function extentOf(from: Bound | undefined, to: Bound | undefined): Extent {
  if (!from) throw new InputError("Say where the range begins, by a time or a block.");
  const timeOf = (bound?: Bound) => (bound && "time" in bound ? bound.time : null);
  const blockOf = (bound?: Bound) => (bound && "block" in bound ? bound.block : null);
  const extent = { from: timeOf(from), to: timeOf(to), fromBlock: blockOf(from), toBlock: blockOf(to) };
  if ((extent.from ?? -1) >= (extent.to ?? Infinity) || (extent.fromBlock ?? -1) > (extent.toBlock ?? Infinity)) {
    throw new InputError("The range is empty: it must end after it begins.");
  }
  return extent;
}

export const hasBlocks = ({ fromBlock, toBlock }: Extent): boolean => (fromBlock ?? toBlock) !== null;

export function spellExtent({ from, to, fromBlock, toBlock }: Extent): string {
  const spell = (time: number | null, block: number | null) => (time === null ? `block ${String(block)}` : isoOf(time));
  return `from ${spell(from, fromBlock)} ${(to ?? toBlock) === null ? "on" : `to ${spell(to, toBlock)}`}`;
}
