import type { Mapped, Movement } from "./rules.js";

/** One output that pays a watched address. */
export interface Payment {
  /** As the adapter or its setting spells it. */
  readonly address: string;
  /** Its place among all of the transaction's outputs. */
  readonly index: number;
  /** Whether no earlier output of the transaction pays a watched address. */
  readonly isFirst: boolean;
  /** The transaction's OP_RETURN scripts, whole and in order, as `0x6a…`. */
  readonly memos: readonly string[];
  /** The entries of a setting whose name ends in `_ADDRESS` or `_ADDRESSES`. */
  readonly setting: (name: string) => readonly string[];
}

export interface PaymentWatch {
  kind: "payments";
  chain: "bitcoin";
  /** The addresses, or the name of the setting that lists them. */
  addresses: readonly string[] | { setting: `${string}_ADDRESSES` };
  /** Changes the transfer, or drops it by returning undefined. */
  adjust: (movement: Movement, payment: Payment) => Mapped;
}

/** Bitcoin outputs that pay these addresses are deposits. */
export const paymentsTo = (
  addresses: string | PaymentWatch["addresses"],
  adjust: PaymentWatch["adjust"] = (movement) => movement,
): PaymentWatch => ({
  kind: "payments",
  chain: "bitcoin",
  addresses: typeof addresses === "string" ? [addresses] : addresses,
  adjust,
});
