// The store counts USD in hundred-millionths.
import { spellUsd } from "../model/value.js";

/** As the nearest double. */
export const usdOf = (e8: bigint): number => Number(spellUsd(e8));

/** Of a plain decimal with at most eight places. */
export function e8Of(decimal: string): bigint {
  const [whole = "", fraction = ""] = decimal.split(".");
  return BigInt(whole + fraction.padEnd(8, "0"));
}
