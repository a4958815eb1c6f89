// What a dry run reports. The CLI prints it, and the API and the console pass it on as it is.
import type { Range } from "./ranges.js";
import type { Bound, StreamKey, Unit } from "./stream.js";

export interface DryOrder {
  stream: StreamKey;
  from: Bound;
  to: Bound;
}

export interface Example {
  direction: "deposit" | "withdrawal";
  token: string;
  amount: string;
  usd: string | null;
  from: string | null;
  to: string | null;
  farChain: string | null;
  messageKey: string | null;
  countsAs: number;
}

export interface Difference {
  /** The block, or the second in a stream that has no blocks. */
  position: number;
  txHash: string;
  /** Null for one that would be added. */
  before: Example | null;
  /** Null for one that would be removed. */
  after: Example | null;
}

/** Sums over the range that was read, withheld transfers too. */
export interface Sums {
  transfers: number;
  unpriced: number;
  depositUsd: string;
  withdrawalUsd: string;
  quarantined: number;
}

export interface DryRun extends StreamKey {
  unit: Unit;
  /** What was read. Null if nothing was. */
  range: Range | null;
  added: number;
  removed: number;
  changed: number;
  unchanged: number;
  /** Stored, and not shown this time, which may be the provider's doing. They would stay. */
  unseen: number;
  before: Sums;
  after: Sums;
  examples: Difference[];
  /** Why it stopped short of the range's end. What was read before that stands. */
  error: string | null;
}

/** Such as "amount 5 → 50, usd 5 → 50". */
export function spellDifference({ before, after }: Difference): string {
  const only = before ?? after;
  if (before && after) {
    const fields = (Object.keys(before) as (keyof Example)[]).filter((name) => before[name] !== after[name]);
    const changes = fields.map((name) => `${name} ${before[name] ?? "none"} → ${after[name] ?? "none"}`);
    return changes.join(", ") || "the same, from another rule";
  }
  return only
    ? `${only.direction} of ${only.amount} of ${only.token}, ${only.usd === null ? "unpriced" : `usd ${only.usd}`}`
    : "";
}

export const kindOf = ({ before, after }: Difference): "added" | "removed" | "changed" =>
  before && after ? "changed" : before ? "removed" : "added";
