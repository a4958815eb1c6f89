import type { Bridge } from "../kit/bridge.js";
import { fingerprintOf } from "../model/checkpoints.js";
import { unique } from "../model/collections.js";
import { compare, type Evidence, fingerprintsIn, spotOf, type StoredTransfer } from "../model/compare.js";
import type { Findings, Reading } from "../model/stream.js";
import type { Errand, Reader, Source } from "../sources/source.js";
import type { Sql } from "../store/database.js";
import type { Comparison } from "../store/revise.js";
import { heldIn } from "../store/rows.js";
import type { Stream } from "../store/streams.js";

/** What it takes to ask a stream's chain. */
export interface Witness {
  source: Source;
  reader: Reader;
  errand: Errand;
  /** The origins of plain functions that may take back what they once returned. Only a reindex has any. */
  functions: readonly number[];
}

/** A function's origin is its place among the adapter's functions on that chain. */
export const functionsOf = ({ watches }: Bridge, chain: string): number[] => [
  ...watches.filter((watch) => watch.kind === "function" && watch.chain === chain).keys(),
];

/** A height that has no block differs from every block. */
export async function fingerprintAt({ source, errand }: Witness, position: number): Promise<bigint> {
  const mark = await source.mark(position, errand);
  return mark ? fingerprintOf(mark.hash) : 0n;
}

const findsOf = ({ transfers, quarantined }: Findings) => [...transfers, ...quarantined];

/**
 * A function does not say what it passed over, so its silence may be a provider's. It is believed only if it found
 * something else in the same reading, and finds no more when it is asked again for that block alone.
 */
async function vouchedFor(witness: Witness, reading: Reading, unseen: readonly StoredTransfer[]): Promise<Set<string>> {
  const finds = findsOf(reading);
  const awake = witness.functions.filter((origin) => finds.some((find) => find.origin === origin));
  const doubted = unseen.filter(({ origin }) => awake.includes(origin));
  const vouched = new Set<string>();
  for (const position of unique(doubted.map(({ position }) => position))) {
    const again = findsOf(await witness.reader.read({ from: position, to: position }, witness.errand));
    for (const origin of awake) {
      const count = (all: typeof finds) =>
        all.filter((find) => find.position === position && find.origin === origin).length;
      if (count(again) === count(finds)) vouched.add(spotOf({ position, origin }));
    }
  }
  return vouched;
}

/** Blocks that hold rows and in which the reading found nothing are looked up: they may have been replaced. */
export async function holdAgainst(
  sql: Sql,
  { id, version }: Pick<Stream, "id" | "version">,
  reading: Reading,
  witness: Witness,
): Promise<Comparison> {
  const held = await heldIn(sql, id, reading.range);
  const fingerprints = fingerprintsIn(reading);
  const unchecked = [...held.transfers, ...held.quarantined].filter(
    ({ position, fingerprint }) => fingerprint !== undefined && !fingerprints.has(position),
  );
  const lookUp = async (position: number) => fingerprints.set(position, await fingerprintAt(witness, position));
  await Promise.all(unique(unchecked.map(({ position }) => position)).map(lookUp));
  const evidence: Evidence = { findings: reading, fingerprints, origins: witness.reader.origins };
  let differences = compare(held.transfers, evidence);
  if (differences.unseen.length > 0 && witness.functions.length > 0) {
    evidence.vouched = await vouchedFor(witness, reading, differences.unseen);
    differences = compare(held.transfers, evidence);
  }
  return { ...differences, version, held, evidence };
}
