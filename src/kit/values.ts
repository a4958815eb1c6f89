/** The address in the last 20 bytes of a word. A word that fills all 32, such as a Solana key, stays whole. */
export const addressOf = (word: string): string => (/^0x0{24}.{40}$/.test(word) ? `0x${word.slice(26)}` : word);

/** `length` bytes of packed hex from byte `start` on, or all the rest. */
export function bytesAt(hex: string, start: number, length?: number): string {
  const end = length === undefined ? undefined : 2 + 2 * (start + length);
  if (end !== undefined && end > hex.length) throw new Error(`the data ends before byte ${end / 2 - 1}`);
  return `0x${hex.slice(2 + 2 * start, end)}`;
}

/** The text that hex spells, without the zeros that pad it. */
export const textOf = (hex: string): string => Buffer.from(hex.slice(2), "hex").toString().replaceAll("\0", "");

/** The address in the last 20 bytes of a number. */
export const addressFrom = (value: bigint): string => `0x${BigInt.asUintN(160, value).toString(16).padStart(40, "0")}`;

/** The contract behind an alias. Rollups add this offset to the address of a contract that calls from Ethereum. */
export const unalias = (alias: string): string =>
  addressFrom(BigInt(alias) - 0x1111000000000000000000000000000000001111n);

/** The other party to a mint or a burn. */
export const ZERO_ADDRESS = "0x0000000000000000000000000000000000000000";
