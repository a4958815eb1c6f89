/** USD values are whole hundred-millionths of a dollar, so that sums of them are exact. */
export const E8 = 1e8;

/** No real transfer is worth more than $10 billion. */
export const MOST_E8 = 1e10 * E8;

/** A token's price in one hour. */
export interface Price {
  /** Hundred-millionths of a dollar for one base unit. Undefined where the token has no usable price. */
  perUnit: number | undefined;
  /** A provisional price is asked for again. */
  isFinal: boolean;
}

export const perUnitOf = (price: number, decimals: number): number => (price * E8) / 10 ** decimals;

/** `reprice` in the store does the same arithmetic in SQL. */
export function valueOf(amount: bigint, perUnit: number | undefined): bigint | undefined {
  if (perUnit === undefined) return undefined;
  const value = Math.floor(Number(amount) * perUnit + 0.5);
  return value <= MOST_E8 ? BigInt(value) : undefined;
}

/** Whether a row's value was stated by its source. No price makes anything of a zero amount. */
export const isUsdOnly = ({ amount, usdE8 }: { amount: string; usdE8: string | null }): boolean =>
  amount === "0" && usdE8 !== null && usdE8 !== "0";

/** As an exact decimal, without trailing zeros. */
export function spellUsd(e8: bigint | string): string {
  const text = String(e8);
  if (text.startsWith("-")) return `-${spellUsd(text.slice(1))}`;
  const digits = text.padStart(9, "0");
  return `${digits.slice(0, -8)}.${digits.slice(-8)}`.replace(/\.?0*$/, "") || "0";
}
