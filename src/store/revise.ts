import { unique } from "../model/collections.js";
import {
  compare,
  corrections,
  type Differences,
  type Evidence,
  type Held,
  type StoredPlace,
  type StoredTransfer,
  superseded,
} from "../model/compare.js";
import { type Range, sizeOf, spanOf, totalSize, within } from "../model/ranges.js";
import { spellStream, unread } from "../model/stream.js";
import { dayOf } from "../model/time.js";
import { copyRows, encodeRows } from "./copy.js";
import type { Database, Sql } from "./database.js";
import { announceChanges, announceFinalized, announceReorged, isNews, noteTold } from "./delivery/announce.js";
import { replaceImported } from "./imported-rows.js";
import { openIncidents } from "./incidents.js";
import { ensureMonths } from "./partitions.js";
import { quarantine, unquarantine } from "./quarantine.js";
import { heldIn, inRange, storedQuarantine, storedTransfers } from "./rows.js";
import { cover, lockStream, type Stream, uncoverAbove } from "./streams.js";
import { bumpVersion, recompute } from "./totals.js";
import { admit, refusal, type Write, type Written } from "./write.js";

/** A reading held against the store, before any lock was taken. */
export interface Comparison extends Differences {
  /** The stream's version at or before the time when `held` was loaded. */
  version: string;
  held: Held;
  evidence: Evidence;
}

/** The comparison as it stands under the lock. It is made again only if the stream's rows have changed. */
async function current(sql: Sql, stream: Stream, write: Write, comparison: Comparison): Promise<Comparison> {
  if (stream.version === comparison.version) return comparison;
  const { evidence } = comparison;
  const held = await heldIn(sql, stream.id, write.reading.range);
  const isUnchecked = ({ position, fingerprint }: StoredPlace) =>
    fingerprint !== undefined && !evidence.fingerprints.has(position);
  if (held.transfers.some(isUnchecked)) throw refusal(stream, write);
  return { ...compare(held.transfers, evidence), version: stream.version, held, evidence };
}

/** Writes a range that may hold rows, changing only what differs. Unchanged and corrected rows keep their ids. */
export async function revise(database: Database, write: Write, comparison: Comparison): Promise<Written> {
  const { reading, finalized } = write;
  const { range } = reading;
  await ensureMonths(database, unique(reading.transfers.map(({ time }) => dayOf(time))));
  return database.begin(async (sql) => {
    const stream = await lockStream(sql, write.stream.id);
    const due = unread(stream, range, write.isRefresh ? Infinity : finalized);
    const isWanted = write.isRepair || (!stream.isPaused && totalSize(due) === sizeOf(range));
    if (!isWanted || stream.epoch !== write.stream.epoch) throw refusal(stream, write);

    const { added, reorged, dropped, held, evidence } = await current(sql, stream, write, comparison);
    await markReorged(sql, stream, range, reorged);
    await drop(sql, stream, range, dropped);
    if (held.transfers.some(({ isFinal, position }) => !isFinal && position <= finalized)) {
      await finalize(sql, stream, { from: range.from, to: Math.min(range.to, finalized) });
    }
    const replaced = await replaceImported(sql, stream, write);
    await insert(sql, stream, write, { added, dropped, held });
    if (dropped.some(({ position }) => isNews(stream, position)))
      await announceChanges(sql, stream, spanOf(dropped.map(({ time }) => time)));
    const removed = [...reorged, ...dropped];
    await recompute(sql, stream.id, [...removed.map(({ time }) => time), ...replaced.hours]);
    await unquarantine(sql, stream.id, superseded(held.quarantined, evidence));
    await quarantine(sql, stream.id, reading.quarantined);
    const covered = (await cover(sql, stream, { ...reading, finalized })) ?? stream;
    return { stream: covered, added: added.length, removed: removed.length };
  });
}

/** A row that takes a dropped one's place takes its id too, so that subscribers can tell what was corrected. */
async function insert(
  sql: Sql,
  stream: Stream,
  write: Write,
  found: Pick<Comparison, "added" | "dropped" | "held">,
): Promise<void> {
  const isAdded = new Set(found.added);
  const rows = write.rows.filter(({ transfer }) => isAdded.has(transfer));
  const ids = new Map(corrections(found).changed.map(({ before, after }) => [after, before.id]));
  for (const hasIds of [false, true]) {
    const some = rows.filter(({ transfer }) => ids.has(transfer) === hasIds);
    if (some.length > 0)
      await copyRows(sql, encodeRows(stream.id, some, write.finalized, hasIds ? ids : undefined), { hasIds });
  }
  await admit(sql, stream, { ...write, rows }, { known: found.held.transfers });
}

const idsOf = (sql: Sql, places: readonly StoredPlace[]) => sql`id = any(${places.map(({ id }) => id)}::int8[])`;

/** Losing a transfer that was final is an incident: someone may have acted on it. */
async function markReorged(sql: Sql, stream: Stream, range: Range, rows: readonly StoredTransfer[]): Promise<void> {
  if (rows.length === 0) return;
  const theirs = sql`${inRange(sql, stream.id, range)} and ${idsOf(sql, rows)}`;
  const final = rows.find(({ isFinal }) => isFinal);
  await announceReorged(sql, stream, range, rows);
  await sql`update bridges.transfer_rows r set status = 'reorged' where ${theirs}`;
  if (!final) return;
  const message = `block ${final.position} was replaced after it was final, and its transfers are now reorged.`;
  await openIncidents(sql, [{ kind: "deep-reorg", subject: spellStream(stream), message }]);
}

async function drop(sql: Sql, stream: Stream, range: Range, rows: readonly StoredTransfer[]): Promise<void> {
  if (rows.length === 0) return;
  const theirs = sql`${inRange(sql, stream.id, range)} and r.${idsOf(sql, rows)}`;
  if (isNews(stream, range.to)) await noteTold(sql, stream, theirs);
  await sql`delete from bridges.transfer_rows r where ${theirs}`;
}

async function finalize(sql: Sql, stream: Stream, range: Range): Promise<void> {
  const { id } = stream;
  await announceFinalized(sql, stream, range);
  const { count } = await sql`
    update bridges.transfer_rows r
    set status = (case status when 'confirming' then 'finalized' else 'withheld' end)::bridges.status
    where ${inRange(sql, id, range)} and status in ('confirming', 'withheld-confirming')`;
  if (count > 0) await bumpVersion(sql, id);
}

/**
 * Uncovers all above `position`, to be read again: only that shows which rows a fork replaced.
 * Rows above `head`, where the chain is now shorter than it was, have no block to be compared with.
 */
export async function rewind(database: Database, before: Stream, position: number, head: number): Promise<Stream> {
  return database.begin(async (sql) => {
    const stream = await lockStream(sql, before.id);
    if (stream.epoch !== before.epoch) return stream;
    const beyond = { from: head + 1, to: Number.MAX_SAFE_INTEGER };
    if (within(beyond, stream.seen).length > 0) {
      const orphans = await storedTransfers(sql, stream.id, beyond);
      await markReorged(sql, stream, beyond, orphans);
      await recompute(
        sql,
        stream.id,
        orphans.map(({ time }) => time),
      );
      await unquarantine(sql, stream.id, await storedQuarantine(sql, stream.id, beyond));
    }
    return uncoverAbove(sql, stream.id, position);
  });
}
