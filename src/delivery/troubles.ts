import { groupBy } from "../model/collections.js";
import { spellPosition, spellStream, subjectOf } from "../model/stream.js";
import { counted } from "../model/text.js";
import { HOUR, now, spellDuration } from "../model/time.js";
import type { Trouble } from "../store/incidents.js";
import type { StreamStatus } from "../store/status.js";

/** Bitcoin goes an hour without a block every few days. */
const oldHeadOf = (chain: string) => (chain === "bitcoin" ? 3 * HOUR : HOUR);

function troublesOfStream(status: StreamStatus, patience: number): Trouble[] {
  const { state, lastError, failingSince, cursor, quarantined } = status;
  const subject = spellStream(status);
  const troubles: Trouble[] = [];
  if (state === "failing" && lastError && now() - (failingSince ?? 0) >= patience) {
    const where = lastError.block === null ? "" : ` at block ${lastError.block}`;
    troubles.push({
      kind: "failing",
      subject: subjectOf(status),
      message: `${lastError.kind}${where}: ${lastError.message}`,
    });
  }
  if (state === "stalled") {
    troubles.push({
      kind: "stalled",
      subject,
      message: `no progress after ${cursor === null ? "its start" : spellPosition(cursor, status.unit)}. Is its workflow running?`,
    });
  }
  if (quarantined > 0) {
    const message = `${counted(quarantined, "event")} could not be mapped. See the view bridges.quarantined.`;
    troubles.push({ kind: "quarantine", subject, message });
  }
  return troubles;
}

/** What on-call should know of now. A fault counts once it has lasted `patience` seconds. */
export function troublesOf(statuses: readonly StreamStatus[], patience: number): Trouble[] {
  const troubles = statuses.flatMap((status) => troublesOfStream(status, patience));
  for (const [chain, streams] of groupBy(
    statuses.filter(({ state, unit }) => state === "following" && unit === "block"),
    (status) => status.chain,
  )) {
    const age = now() - Math.max(...streams.map(({ headTime }) => headTime ?? 0));
    const message = `its newest block is ${spellDuration(age)} old. The chain or its endpoints have stopped.`;
    if (age > oldHeadOf(chain)) troubles.push({ kind: "old-head", subject: chain, message });
  }
  const waiting = statuses.filter(({ awaitingPricesSince }) => now() - (awaitingPricesSince ?? Infinity) >= patience);
  if (waiting[0]) {
    const message = `transfers of ${counted(waiting.length, "stream")}, such as ${spellStream(waiting[0])}, wait for their prices.`;
    troubles.push({ kind: "prices", subject: "price service", message });
  }
  return troubles;
}

/** Whether an incident goes on although it would not be raised anew: a trouble ends by a recovery, and by nothing else. */
export function lingers({ kind, subject }: Trouble, statuses: readonly StreamStatus[]): boolean {
  if (kind === "prices" || kind === "quarantine" || kind === "old-head") return false;
  const states = ["failing", "stalled", "paused", ...(kind === "deep-reorg" ? ["catching-up"] : [])];
  return statuses.some(
    (status) => states.includes(status.state) && [spellStream(status), subjectOf(status)].includes(subject),
  );
}
