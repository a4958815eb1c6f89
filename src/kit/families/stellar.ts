import type { Mapped, Movement } from "../rules.js";
import { type EventRule, eventsAt, type EventWatch } from "../watches.js";

/** A contract's event. Integers of 64 bits or more are bigints, bytes are Buffers, and addresses are `G…` or `C…`. */
export interface ContractEvent<Value = unknown> {
  contract: string;
  /** The first topic. */
  name: unknown;
  topics: readonly unknown[];
  value: Value;
}

export interface StellarEvent<Value = unknown> extends ContractEvent<Value> {
  /** Every event of the transaction, from any contract, in order. Costs one call. */
  transaction: () => Promise<{ before: ContractEvent[]; after: ContractEvent[] }>;
}

const directed =
  (isDeposit: boolean) =>
  <Value>(name: string, map: (event: StellarEvent<Value>) => Mapped | Promise<Mapped>): EventRule => ({
    name,
    isDeposit,
    selects: (event: StellarEvent) => event.name === name,
    map,
  });

/** An event, by its first topic, on which value enters the bridge. */
export const stellarDeposit = directed(true);
export const stellarWithdrawal = directed(false);

function checkedAddress(address: string, letter: string): string {
  const upper = address.trim().toUpperCase();
  if (new RegExp(`^${letter}[A-Z2-7]{55}$`).test(upper)) return upper;
  throw new Error(`"${address}" is not a Stellar address of 56 characters that starts with ${letter}`);
}

/** Places rules at a contract. They are read from Stellar RPC. */
export const atStellar = (contract: string, ...rules: EventRule[]): EventWatch[] =>
  eventsAt("stellar", "stellar", checkedAddress(contract, "C"), rules);

/** What a token contract's `transfer` event moves. Its value is the amount, or a map for a muxed recipient. */
export function tokenTransfer({ contract, name, topics, value }: ContractEvent): Movement | undefined {
  if (name !== "transfer") return undefined;
  const [, from, to] = topics as string[];
  const amount = typeof value === "bigint" ? value : (value as { amount: bigint }).amount;
  return { token: contract, amount, from, to };
}

/** An account's part in an operation. `token` is `NATIVE` or `CODE:ISSUER`. */
export interface Payment extends Movement {
  from: string;
  to: string;
  /** The transaction's memo: text, digits, or a hash in base64. */
  memo: string | undefined;
}

/** Payments to the account are deposits, and those from it withdrawals. They are read from Horizon. */
export function paymentsAt(account: string, adjust: (payment: Payment) => Mapped = (paid) => paid): EventWatch[] {
  const own = checkedAddress(account, "G");
  const rule = (name: string, party: "from" | "to") => ({
    name,
    isDeposit: party === "to",
    selects: (payment: Payment) => payment[party] === own && payment.from !== payment.to && payment.amount > 0n,
    map: adjust,
  });
  return eventsAt("stellar", "stellar", own, [rule("payments in", "to"), rule("payments out", "from")]);
}
