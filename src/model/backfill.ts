import type { BackfillStatus, Outcome } from "./orders.js";
import { sizeOf } from "./ranges.js";

interface Standing {
  outcome: Outcome | null;
  status: BackfillStatus | null;
}

/** `queued`: no worker answers for it. */
export function stateOf({ outcome, status }: Standing): string {
  if (outcome || !status) return outcome ?? "queued";
  return status.isPaused ? "paused" : status.error ? "retrying" : status.phase;
}

/** How much of its range has been read, from 0 to 1. */
export function shareOf({ status }: Pick<Standing, "status">): number {
  return status?.range && status.left !== undefined ? 1 - status.left / Math.max(1, sizeOf(status.range)) : 0;
}
