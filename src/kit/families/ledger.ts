import pLimit from "p-limit";

/** How much of one token ended a transaction in other hands than it began in. Mints and burns count. */
export function netMoved(moves: readonly { amount: bigint; from: string | undefined; to: string | undefined }[]) {
  const gains = new Map<string | undefined, bigint>();
  for (const { amount, from, to } of moves) {
    gains.set(from, (gains.get(from) ?? 0n) - amount);
    gains.set(to, (gains.get(to) ?? 0n) + amount);
  }
  return [...gains.values()].reduce((sum, gain) => (gain > 0n ? sum + gain : sum), 0n);
}

/** What a bridge has counted so far of one transaction's deposits, or of its withdrawals. */
export class Ledger {
  static readonly #open = new WeakMap<object, [withdrawals: Ledger, deposits: Ledger]>();

  readonly inTurn = pLimit(1);
  /** The moves that have an event. */
  readonly claimed = new Set<object>();
  readonly #booked = new Map<string, bigint>();

  /** `transaction` is an object that its events share, within one reading by one bridge. */
  static of(transaction: object, isDeposit: boolean): Ledger {
    const both = this.#open.get(transaction) ?? [new Ledger(), new Ledger()];
    this.#open.set(transaction, both);
    return both[isDeposit ? 1 : 0];
  }

  /** Books and returns the first of `amounts` that keeps the token's total within what `moved`, if any does. */
  book(token: string, moved: bigint, amounts: readonly bigint[]): bigint | undefined {
    const before = this.#booked.get(token) ?? 0n;
    const amount = amounts.find((each) => before + each <= moved);
    this.#booked.set(token, before + (amount ?? 0n));
    return amount;
  }
}
