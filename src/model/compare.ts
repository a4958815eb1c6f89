import { fingerprintOf } from "./checkpoints.js";
import { ensure, groupBy } from "./collections.js";
import type { Findings } from "./stream.js";
import type { Place, Transfer } from "./transfer.js";

/** What is kept of a place. */
export interface StoredPlace extends Omit<Place, "blockHash"> {
  id: string;
  fingerprint: bigint | undefined;
}

export interface StoredTransfer extends StoredPlace, Omit<Transfer, "blockHash"> {
  isFinal: boolean;
  /** In hundred-millionths of a dollar. */
  value?: bigint;
}

/** What the store holds in a range. */
export interface Held {
  transfers: StoredTransfer[];
  quarantined: StoredPlace[];
}

/** What a new reading may be held against. */
export interface Evidence {
  findings: Findings;
  /** The chain's present blocks, at every position where something is stored. */
  fingerprints: ReadonlyMap<number, bigint>;
  /** The origins that the adapter still has. */
  origins: ReadonlySet<number>;
  /** The spots at which an origin has the last word: what it no longer gives there is gone. */
  vouched?: ReadonlySet<string>;
}

export interface Differences {
  added: Transfer[];
  /** Their block was replaced. */
  reorged: StoredTransfer[];
  /** The adapter now makes something else of their logs, or no longer reads them. */
  dropped: StoredTransfer[];
  /** The reading lacks some of their transaction's logs. They stay. */
  unseen: StoredTransfer[];
}

type Located = Pick<Place, "position" | "txHash" | "origin" | "ordinal">;

export const spotOf = ({ position, origin }: Pick<Place, "position" | "origin">): string => `${position} ${origin}`;

const folded = (name: string | undefined) => (name && /^0x([\da-f]{2})*$/i.test(name) ? name.toLowerCase() : name);

const asIs = (name: string | undefined) => name;

/** One filter's finds in one transaction. */
const groupOf = ({ position, txHash, origin }: Located) => `${position} ${folded(txHash) ?? ""} ${origin}`;

const logCount = (group: readonly Located[] = []) => new Set(group.map(({ ordinal }) => ordinal)).size;

const contentOf = (t: Omit<Transfer, "blockHash">, spell = folded) =>
  [
    t.time,
    t.isDeposit,
    t.token,
    t.amount,
    t.usd || "",
    spell(t.from),
    spell(t.to),
    t.farChain,
    spell(t.messageKey),
    t.countsAs,
  ] as const;

/** The usual outcome, found without building any key. */
function isUnchanged(row: StoredTransfer, found: Transfer | undefined): boolean {
  if (row.position !== found?.position || row.txHash !== found.txHash || row.origin !== found.origin) return false;
  const content = contentOf(found, asIs);
  return contentOf(row, asIs).every((value, i) => value === content[i]);
}

const isReplaced = ({ position, fingerprint }: StoredPlace, { fingerprints }: Evidence) =>
  fingerprint !== undefined && fingerprint !== (fingerprints.get(position) ?? fingerprint);

/** The fingerprints of the blocks in which something was found. */
export function fingerprintsIn({ transfers, quarantined, passed }: Findings): Map<number, bigint> {
  const fingerprints = new Map<number, bigint>();
  for (const { position, blockHash } of [...transfers, ...quarantined, ...passed]) {
    if (blockHash) ensure(fingerprints, position, () => fingerprintOf(blockHash));
  }
  return fingerprints;
}

/**
 * Compares each transaction's transfers as a multiset. Providers lose logs without a word, so
 * a transaction of which fewer logs were seen than before stays as it is stored.
 */
export function compare(stored: readonly StoredTransfer[], evidence: Evidence): Differences {
  const { transfers, passed, whole } = evidence.findings;
  const reorged = stored.filter((row) => isReplaced(row, evidence));
  if (
    reorged.length === 0 &&
    stored.length === transfers.length &&
    stored.every((row, i) => isUnchanged(row, transfers[i]))
  ) {
    return { added: [], reorged, dropped: [], unseen: [] };
  }
  const standing = stored.filter((row) => !isReplaced(row, evidence));
  const seen = groupBy([...transfers, ...passed], groupOf);
  const partial = new Set<string>();
  for (const [group, rows] of groupBy(standing, groupOf)) {
    const isRead = rows.every(
      (row) => evidence.origins.has(row.origin) && !whole?.has(row.position) && !evidence.vouched?.has(spotOf(row)),
    );
    if (isRead && logCount(seen.get(group)) < logCount(rows)) partial.add(group);
  }

  const unmatched = groupBy(
    standing.filter((row) => !partial.has(groupOf(row))),
    (row) => `${groupOf(row)} ${contentOf(row).join()}`,
  );
  const added = transfers.filter((transfer) => {
    const group = groupOf(transfer);
    return !partial.has(group) && !unmatched.get(`${group} ${contentOf(transfer).join()}`)?.shift();
  });
  const unseen = standing.filter((row) => partial.has(groupOf(row)));
  return { added, reorged, dropped: [...unmatched.values()].flat(), unseen };
}

interface Corrections {
  added: Transfer[];
  removed: StoredTransfer[];
  changed: { before: StoredTransfer; after: Transfer }[];
}

const transactionOf = ({ position, time, txHash }: Omit<Place, "blockHash">) =>
  `${position} ${time} ${folded(txHash) ?? ""}`;
const logOf = (place: Omit<Place, "blockHash">) => `${transactionOf(place)} ${place.origin} ${place.ordinal}`;

/** Pairs each dropped row with what takes its place: a transfer from the same log, or else from the same transaction. */
export function corrections({ added, dropped }: Pick<Differences, "added" | "dropped">): Corrections {
  const found: Corrections = { added, removed: dropped, changed: [] };
  for (const keyOf of dropped.length > 0 ? [logOf, transactionOf] : []) {
    const waiting = groupBy(found.removed, keyOf);
    found.added = found.added.filter((after) => {
      const before = waiting.get(keyOf(after))?.shift();
      if (before) found.changed.push({ before, after });
      return !before;
    });
    found.removed = [...waiting.values()].flat();
  }
  return found;
}

/** The quarantined events that a new reading has the last word on. */
export function superseded(stored: readonly StoredPlace[], evidence: Evidence): StoredPlace[] {
  if (stored.length === 0) return [];
  const { transfers, quarantined, passed, whole } = evidence.findings;
  const seen = new Set([...transfers, ...quarantined, ...passed].map(groupOf));
  return stored.filter(
    (e) => isReplaced(e, evidence) || seen.has(groupOf(e)) || whole?.has(e.position) || !evidence.origins.has(e.origin),
  );
}
