import { createHash } from "node:crypto";
import { createBase58check } from "@scure/base";

const base58check = createBase58check((bytes: Uint8Array) => createHash("sha256").update(bytes).digest());

/** A Tron address as rules and logs have it, `0x` and 20 bytes, from any of its spellings: `T…`, `41…` or bare hex. */
export function tron(address: string): string {
  let hex = address;
  try {
    if (address.startsWith("T")) hex = Buffer.from(base58check.decode(address)).toString("hex");
  } catch {
    throw new Error(`"${address}" fails its checksum. A Tron address's case matters`);
  }
  const [, digits] = /^(?:0x)?(?:41)?([\da-f]{40})$/.exec(hex.toLowerCase()) ?? [];
  if (!digits) throw new Error(`"${address}" is not a Tron address`);
  return `0x${digits}`;
}

/** The `T…` spelling, which people and the price service know. */
export const spellTron = (address: string): string =>
  base58check.encode(Buffer.from(`41${tron(address).slice(2)}`, "hex"));
