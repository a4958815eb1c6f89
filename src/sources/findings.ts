import type { Mapped, Movement } from "../kit/rules.js";
import { Fault, messageOf } from "../model/fault.js";
import type { Findings } from "../model/stream.js";
import type { Place } from "../model/transfer.js";
import { transferOf } from "./movements.js";

export const noFindings = (): Findings => ({ transfers: [], quarantined: [], passed: [] });

/** Two readings of the same blocks, as one. */
export const joined = (first: Findings, second: Findings): Findings => ({
  transfers: first.transfers.concat(second.transfers).sort((a, b) => a.position - b.position),
  quarantined: first.quarantined.concat(second.quarantined),
  passed: first.passed.concat(second.passed),
});

const isList = (mapped: Mapped): mapped is readonly Movement[] => Array.isArray(mapped);

/** Adds what a rule made of one event: all of it or, if it throws, none. */
export function keep(found: Findings, mapped: Mapped, isDeposit: boolean, place: Place): void {
  if (mapped && !isList(mapped)) found.transfers.push(transferOf(mapped, isDeposit, place));
  else if (mapped?.length) found.transfers.push(...mapped.map((each) => transferOf(each, isDeposit, place)));
  else found.passed.push(place);
}

/** Sets aside an event that could not be mapped. A `Fault` is not the event's doing, and fails the whole read. */
export function quarantine(found: Findings, error: unknown, raw: unknown, place: Place): void {
  if (error instanceof Fault) throw error;
  found.quarantined.push({ ...place, raw, error: messageOf(error) });
}
