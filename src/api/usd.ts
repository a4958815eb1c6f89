// The store counts USD in hundred-millionths.

/** As an exact decimal, without trailing zeros. */
export function spellUsd(e8: bigint | string): string {
  const text = String(e8);
  if (text.startsWith("-")) return `-${spellUsd(text.slice(1))}`;
  const digits = text.padStart(9, "0");
  return `${digits.slice(0, -8)}.${digits.slice(-8)}`.replace(/\.?0*$/, "") || "0";
}

/** As the nearest double. */
export const usdOf = (e8: bigint): number => Number(spellUsd(e8));

/** Of a plain decimal with at most eight places. */
export function e8Of(decimal: string): bigint {
  const [whole = "", fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(8, "0"));
}
