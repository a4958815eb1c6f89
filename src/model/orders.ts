// What passes between workflows and activities: only ranges and counts.
import type { Party } from "./party.js";
import type { Range } from "./ranges.js";
import type { Bound, StreamKey, Unit } from "./stream.js";

/** The backfill whose calls these are. */
export interface Account {
  number: number;
  /** Whether it began with one. PostgreSQL has the current budget. */
  hasBudget?: boolean;
  /** These calls are counted, and not taken out of a budget. */
  isExempt?: boolean;
}

export interface ChunkOrder extends Party {
  /** Absent for a follower that is catching up. */
  account?: Account;
  range: Range;
  /** The backfill's range. Outside it, a stream reads only what a rewind has uncovered. */
  bounds?: Range;
  /** Positions to read at a time, as earlier chunks found best. */
  pace?: number;
  isRepair: boolean;
}

export interface Tally {
  added: number;
  /** Reorged, or dropped by a corrected adapter. */
  removed: number;
  quarantined: number;
}

export interface ChunkDone extends Tally {
  /** The first position that is left to read. */
  next: number;
  pace: number;
  /** False if it found nothing to read. */
  hasStored: boolean;
  /** Bridges that are paused or failed, and that the others went on without. */
  leftBehind: string[];
  /** What one of them failed with. */
  error?: string;
}

interface StreamPlan {
  bridge: string;
  uncovered: number;
  unsettled: number;
  /** Whether all of the stream's rows have had an answer from the price service. */
  isPriced: boolean;
}

/** What is left to do in a range, as PostgreSQL and the chain have it now. */
export interface Plan {
  /** The first of the ranges that any of the streams has to read. */
  todo: Range[];
  streams: StreamPlan[];
  unit?: Unit;
}

export interface HeadOrder {
  stream: StreamKey;
  untilCaughtUp: boolean;
}

export interface HeadReport {
  isPaused: boolean;
  cursor: number;
  head: number;
}

export interface FollowOrder {
  stream: StreamKey;
  /** By default where the follower began before, else the head. */
  from?: Bound;
}

export interface BackfillRequest extends Party {
  /** `from` is included. `to` is included if it is a block, and left out if it is a time. */
  from: Bound;
  to: Bound;
  reindex?: boolean;
}

export interface BackfillOrder extends BackfillRequest {
  account: Account;
}

/** `terminated`: its workflow is gone, and did not say why. */
export type Outcome = "done" | "over-budget" | "cancelled" | "failed" | "terminated";

type Phase = "starting" | "following" | "catching-up" | "reading" | "pricing" | "settling" | "done";

/** A workflow's answer to the `status` query. */
export interface RunStatus {
  phase: Phase;
  isPaused: boolean;
  /** Set while the latest attempt has failed. */
  error?: string;
  lastError?: string;
  unit?: Unit;
}

export interface FollowStatus extends RunStatus, Partial<Omit<HeadReport, "isPaused">> {}

export interface BackfillStatus extends RunStatus, Tally {
  range?: Range;
  /** Positions of the range that are still to be read. */
  left?: number;
  /** The first of them. */
  next?: number;
  /** The failure for which a bridge was last left behind by the others. */
  lastLoss?: string;
}
