import { hash } from "node:crypto";
import { slices } from "../../model/collections.js";

/** Bitcoin's double SHA-256. */
export const hash256 = (...parts: Uint8Array[]): Buffer =>
  hash("sha256", hash("sha256", Buffer.concat(parts), "buffer"), "buffer");

/** A hash as nodes and explorers show it: with its bytes reversed. */
export const spellHash = (bytes: Uint8Array): string => Buffer.from(bytes).reverse().toString("hex");

// A node with no partner is paired with itself.
const levelAbove = (level: readonly Buffer[]) =>
  slices(level, 2).map((pair) => hash256(...(pair.length === 2 ? pair : [...pair, ...pair])));

export const merkleRoot = (leaves: readonly Buffer[]): Buffer =>
  leaves.length > 1 ? merkleRoot(levelAbove(leaves)) : Buffer.concat(leaves);

/** The partners of a leaf on its way to the root, lowest first. */
export const merkleBranch = (leaves: readonly Buffer[], index: number): Buffer[] =>
  leaves.length > 1
    ? [(leaves[index ^ 1] ?? leaves[index]) as Buffer, ...merkleBranch(levelAbove(leaves), index >> 1)]
    : [];
