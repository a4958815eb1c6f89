import { NATIVE } from "../../model/transfer.js";
import type { Mapped, Movement } from "../rules.js";
import { type EventRule, eventsAt, type EventWatch } from "../watches.js";

/** A command of a transaction that calls a Move function. */
export interface MoveCall {
  /** `package::module::function`. */
  target: string;
  types: readonly string[];
  /** The BCS bytes of a plain input, or the call whose result it is. */
  args: readonly (Buffer | MoveCall | undefined)[];
}

/** In `json`, numbers of 64 bits or more are strings, and bytes are base64. */
export interface SuiEvent<Json = unknown> {
  /** The struct's name, without its package, module and type arguments. */
  name: string;
  json: Json;
  sender: string | undefined;
  /** The transaction's events from the same module, this one included, in order. Costs no call. */
  siblings: readonly SuiEvent[];
  /** Costs a call. */
  calls: () => Promise<MoveCall[]>;
  /** Costs a call, once. */
  decimalsOf: (coin: string) => Promise<number | undefined>;
}

/** A type with every address in full: `0x2` is one, and inside events they lose their `0x`. Names keep their case. */
export const fullType = (type: string): string =>
  type.replace(
    /(^|[<,]\s*)(?:0x)?([\da-fA-F]{1,64})(?=::)/g,
    (_, before: string, digits: string) => `${before}0x${digits.toLowerCase().padStart(64, "0")}`,
  );

/** The token of a coin type. */
export const coinOf = (type: string): string =>
  fullType(type) === fullType("0x2::sui::SUI") ? NATIVE : fullType(type);

const directed =
  (isDeposit: boolean) =>
  <Json>(name: string, map: (event: SuiEvent<Json>) => Mapped | Promise<Mapped>): EventRule => ({
    name,
    isDeposit,
    selects: (event: SuiEvent) => event.name === name,
    map,
  });

/** An event, by its struct's name, on which value enters the bridge. */
export const suiDeposit = directed(true);
export const suiWithdrawal = directed(false);

/** Places rules at the module that defines their events: `package::module`, with the package that first had it. */
export function atSui(module: string, ...rules: EventRule[]): EventWatch[] {
  if (!/^0x[\da-f]{1,64}::\w+$/i.test(module)) throw new Error(`"${module}" is not a Sui module such as 0xb::bridge`);
  return eventsAt("sui", "sui", fullType(module), rules);
}

/** Coins that a transaction moved to or from an address, as its balances show. */
export type SuiPayment = Movement & { isDeposit: boolean };

/** Coins of any type that reach the address are deposits, and those that leave it are withdrawals. Gas is neither. */
export function balancesAt(address: string, adjust: (paid: SuiPayment) => Mapped = (paid) => paid): EventWatch[] {
  if (!/^0x[\da-f]{1,64}$/i.test(address)) throw new Error(`"${address}" is not a Sui address`);
  const rules = [true, false].map((isDeposit) => ({
    name: isDeposit ? "received" : "paid",
    isDeposit,
    selects: (paid: SuiPayment) => paid.isDeposit === isDeposit,
    map: adjust,
  }));
  return eventsAt("sui", "sui", `0x${address.slice(2).toLowerCase().padStart(64, "0")}`, rules);
}
