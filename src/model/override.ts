import { InputError } from "./fault.js";

/** What an operator has said of a token, against its chain, the price service and the built-in facts. */
export interface Override {
  priceKey?: string;
  decimals?: number;
  isBlocked?: boolean;
}

/** A uint256 has 78 digits. */
export const MOST_DECIMALS = 77;

/** As the coins API spells it. Case matters only in addresses that are not hex. */
export function priceKeyFrom(typed: string): string {
  const [, prefix, name] = /^([\w.-]{1,40})\s*:\s*([\w.:/-]{1,200})$/.exec(typed.trim()) ?? [];
  if (!prefix || !name) throw new InputError("A price key is a chain and an address, or such as coingecko:tether.");
  const isCaseless = /^coingecko$/i.test(prefix) || /^0x[\da-f]+$/i.test(name);
  return `${prefix.toLowerCase()}:${isCaseless ? name.toLowerCase() : name}`;
}

export const spellOverride = ({ priceKey, decimals, isBlocked }: Override): string =>
  [
    priceKey !== undefined && `priced as ${priceKey}`,
    decimals !== undefined && `${decimals} decimals`,
    isBlocked !== undefined && (isBlocked ? "blocklisted" : "not blocklisted"),
  ]
    .filter(Boolean)
    .join(", ");
