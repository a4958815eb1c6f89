// Proof of work: what a header must show by itself, and what it must show after its ancestors.
import { InputError } from "../../model/fault.js";
import { DAY, HOUR, MINUTE, now } from "../../model/time.js";
import { hash256, spellHash } from "./hashes.js";
import type { Network } from "./networks.js";

export interface Header {
  height: number;
  hash: string;
  parent: string;
  merkleRoot: string;
  time: number;
  /** The target, in its compact form. */
  bits: number;
  bytes: Buffer;
}

const HEADER_BYTES = 80;
/** The target changes once in so many blocks. */
export const PERIOD = 2016;
const PERIOD_SECONDS = 14 * DAY;
const MEDIAN_SPAN = 11;
/** Nodes allow two hours, and our clock is not theirs. */
const MOST_AHEAD = 2 * HOUR + 10 * MINUTE;

/** A block that breaks a rule. */
export class BadBlock extends InputError {
  constructor(height: number, flaw: string) {
    super(`Block ${height} ${flaw}.`);
  }
}

/** Reads the header at the start of `raw`. */
export function headerOf(raw: Buffer, height: number): Header {
  if (raw.length < HEADER_BYTES) throw new BadBlock(height, "is shorter than a header");
  // A copy, so that a header does not keep its whole block in memory.
  const bytes = Buffer.from(raw.subarray(0, HEADER_BYTES));
  return {
    height,
    hash: spellHash(hash256(bytes)),
    parent: spellHash(bytes.subarray(4, 36)),
    merkleRoot: spellHash(bytes.subarray(36, 68)),
    time: bytes.readUInt32LE(68),
    bits: bytes.readUInt32LE(72),
    bytes,
  };
}

/** Zero, which no hash meets, where the sign bit is set. */
export const targetOf = (bits: number): bigint =>
  bits & 0x800000 ? 0n : BigInt(bits & 0x7fffff) << BigInt(8 * ((bits >>> 24) - 3));

/** How many hashes it takes, on average, to make these blocks. */
export const workOf = (headers: readonly Header[]): bigint =>
  headers.reduce((sum, { bits }) => sum + 2n ** 256n / (targetOf(bits) + 1n), 0n);

export function checkWork({ name, limitBits, floor, difficulty }: Network, header: Header): void {
  const { height, hash, time, bits } = header;
  const isFloored = floor && (height >= floor.height || time >= floor.time);
  if (targetOf(bits) > targetOf(isFloored ? floor.bits : limitBits)) {
    throw new BadBlock(height, `has an easier target than ${name} allows. Check BITCOIN_NETWORK`);
  }
  if (BigInt(`0x${hash}`) > targetOf(bits))
    throw new BadBlock(height, "lacks proof of work: its hash misses its target");
  if (difficulty !== "none" && time > now() + MOST_AHEAD) throw new BadBlock(height, "is dated in the future");
}

/** As exact as the known ancestors allow. */
function easiestTarget(network: Network, ancestors: readonly Header[], parent: Header, { height, time }: Header) {
  const { limitBits, difficulty, retargetsFromFirst } = network;
  const lastStrict = () =>
    ancestors.findLast((each) => each.bits !== limitBits || each.height % PERIOD === 0) ?? parent;
  if (height % PERIOD !== 0) {
    if (difficulty === "strict") return targetOf(parent.bits);
    return targetOf(time > parent.time + 20 * MINUTE ? limitBits : lastStrict().bits);
  }
  const took = parent.time - (ancestors.at(-PERIOD)?.time ?? -Infinity);
  const counted = Math.min(Math.max(took, PERIOD_SECONDS / 4), PERIOD_SECONDS * 4);
  return (targetOf((retargetsFromFirst ? lastStrict() : parent).bits) * BigInt(counted)) / BigInt(PERIOD_SECONDS);
}

/** Checks a header against the unbroken chain of headers that ends just below it, of which any number may be known. */
export function checkDescent(network: Network, ancestors: readonly Header[], header: Header): void {
  const parent = ancestors.at(-1);
  if (!parent) return;
  if (header.parent !== parent.hash) throw new BadBlock(header.height, `is not a child of block ${parent.height}`);
  if (network.difficulty === "none") return;
  if (targetOf(header.bits) > easiestTarget(network, ancestors, parent, header)) {
    throw new BadBlock(header.height, "has an easier target than the blocks before it allow");
  }
  // Without this rule, false times could lower the target.
  const times = ancestors.slice(-MEDIAN_SPAN).map(({ time }) => time);
  if (times.length === MEDIAN_SPAN && times.filter((time) => time >= header.time).length > MEDIAN_SPAN / 2) {
    throw new BadBlock(header.height, `is not later than the median of the ${MEDIAN_SPAN} blocks before it`);
  }
}
