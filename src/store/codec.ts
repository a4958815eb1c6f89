import { storable } from "../model/text.js";

// Hashes and addresses as bytes: a tag, then the body. `bridges.spell` is the inverse in SQL.
const HEX = 0;
const TEXT = 1;

const DIGITS = new Int8Array(128).fill(-1);
for (let value = 0; value < 16; value++) {
  DIGITS[value.toString(16).charCodeAt(0)] = DIGITS[value.toString(16).toUpperCase().charCodeAt(0)] = value;
}

/** The most bytes that `writeName` needs. */
export const roomFor = (name: string | undefined): number => 1 + 3 * (name?.length ?? 0);

/** Writes a hash or address at `start`, and returns where it ends. */
export function writeName(buffer: Buffer, start: number, name: string): number {
  if (name.length % 2 === 0 && name.startsWith("0x")) {
    let at = start + 1;
    let wrong = 0;
    // For so few bytes, a loop beats the call into Buffer's own hex decoder.
    for (let i = 2; i < name.length; i += 2) {
      const byte = ((DIGITS[name.charCodeAt(i)] ?? -1) << 4) | (DIGITS[name.charCodeAt(i + 1)] ?? -1);
      wrong |= byte;
      buffer[at++] = byte;
    }
    buffer[start] = HEX;
    if (wrong >= 0) return at;
  }
  buffer[start] = TEXT;
  return start + 1 + buffer.write(storable(name), start + 1);
}

export function packName(name: string): Buffer {
  const buffer = Buffer.allocUnsafe(roomFor(name));
  return buffer.subarray(0, writeName(buffer, 0, name));
}

export const spellName = (bytes: Buffer): string =>
  bytes[0] === HEX ? `0x${bytes.toString("hex", 1)}` : bytes.toString("utf8", 1);
