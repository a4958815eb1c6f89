const DECIMAL = /^\+?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const MOST_CHARACTERS = 400;

/**
 * An amount as JavaScript once printed it, times 10 to the `decimals`, to the nearest whole number.
 * Undefined for what is negative or no number.
 */
export function scaled(text: string, decimals: number): { value: bigint; isRounded: boolean } | undefined {
  if (text.length > MOST_CHARACTERS) return undefined;
  if (decimals === 0 && /^\d+$/.test(text)) return { value: BigInt(text), isRounded: false };
  const trimmed = text.trim();
  const match = DECIMAL.exec(/^0x[\da-f]+$/i.test(trimmed) ? String(BigInt(trimmed)) : trimmed);
  if (!match) return undefined;
  const [, whole = "", fraction = "", exponent = "0"] = match;
  const digits = BigInt(whole + fraction);
  const shift = decimals + Number(exponent) - fraction.length;
  const power = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return { value: digits * power, isRounded: false };
  return { value: (digits + power / 2n) / power, isRounded: digits % power !== 0n };
}
