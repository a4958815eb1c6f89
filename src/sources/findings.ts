import type { Mapped, Movement, Transaction } from "../kit/rules.js";
import type { TransactionWatch } from "../kit/watches.js";
import { Fault, messageOf } from "../model/fault.js";
import type { Findings } from "../model/stream.js";
import { NATIVE, type Place } from "../model/transfer.js";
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

/** Adds the coins that a successful transaction paid to the watch's address or from it, if it paid any. */
export function keepPayment(found: Findings, watch: TransactionWatch, tx: Transaction, place: Place): void {
  const { from, to, value: amount } = tx;
  if (amount === 0n || (from === watch.address) === (to === watch.address)) return;
  try {
    keep(found, watch.adjust({ token: NATIVE, amount, from, to }, tx), to === watch.address, place);
  } catch (error) {
    quarantine(found, error, { ...tx, value: String(amount) }, place);
  }
}
