import { crc32 } from "node:zlib";

/** A block that a stream has read, kept to find out later whether the chain still has it. */
export interface Checkpoint {
  position: number;
  fingerprint: bigint;
}

/** A block's hash folded to 8 bytes: enough to tell it from any rival at the same height. */
export const fingerprintOf = (hash: string): bigint =>
  BigInt.asIntN(64, (BigInt(crc32(hash.slice(0, 24))) << 32n) | BigInt(crc32(hash.slice(24))));

/**
 * The checkpoints that can go. Those that stay thin out with age, so that they are few
 * and a rewind goes about twice as deep as its fork at most. `checkpoints` are newest first.
 */
export function redundant(checkpoints: readonly Checkpoint[]): Checkpoint[] {
  const newest = checkpoints[0]?.position ?? 0;
  let kept = newest;
  return checkpoints.filter(({ position }, i) => {
    const older = checkpoints[i + 1];
    if (i > 0 && older && kept - older.position <= newest - kept) return true;
    kept = position;
    return false;
  });
}
