import { DAY, HOUR, MINUTE } from "../model/time.js";
import type { Leg } from "../store/legs.js";

type Pairable = Pick<Leg, "time" | "isDeposit" | "chain" | "farChain">;

/** Chains' clocks differ, so a quick payout can be dated before its deposit. */
const CLOCK_SKEW = 15 * MINUTE;
/** Deposits this close together are paid out in order. An older one that still waits is stuck, and is passed over. */
const IN_ORDER_WITHIN = HOUR;
/** A deposit that has been paid out takes further payouts, such as partial fills, for this long. */
const REFILLS_WITHIN = DAY;

/** A payout on the deposit's own chain is a refund, and names the same far chain. */
function fits(deposit: Pairable, payout: Pairable): boolean {
  if (deposit.chain === payout.chain) return deposit.farChain === payout.farChain && deposit.farChain !== deposit.chain;
  return (deposit.farChain ?? payout.chain) === payout.chain && (payout.farChain ?? deposit.chain) === deposit.chain;
}

/**
 * Pairs the legs of one message key, given oldest first. A payout's mate is its deposit, and a deposit's is its first
 * payout. The result depends on the legs alone, and not on the order in which they were stored.
 */
export function pair<L extends Pairable>(legs: readonly L[]): Map<L, L> {
  const mates = new Map<L, L>();
  const coming = legs.filter(({ isDeposit }) => isDeposit).reverse();
  const waiting: L[] = [];
  const paid: L[] = [];
  for (const payout of legs.filter(({ isDeposit }) => !isDeposit)) {
    while ((coming.at(-1)?.time ?? Infinity) <= payout.time + CLOCK_SKEW) waiting.push(...coming.splice(-1));
    const fitting = waiting.filter((deposit) => fits(deposit, payout));
    const newest = fitting.findLast(({ time }) => time <= payout.time) ?? fitting[0];
    const deposit = newest && fitting.find(({ time }) => time >= newest.time - IN_ORDER_WITHIN);
    if (deposit) {
      paid.push(...waiting.splice(waiting.indexOf(deposit), 1));
      mates.set(deposit, payout).set(payout, deposit);
      continue;
    }
    const refilled = paid.findLast((deposit) => fits(deposit, payout));
    if (refilled && payout.time - refilled.time <= REFILLS_WITHIN) mates.set(payout, refilled);
  }
  return mates;
}
