import { fingerprintOf } from "../model/checkpoints.js";
import { unique } from "../model/collections.js";
import { compare, type Evidence, type StoredPlace, type StoredTransfer, superseded } from "../model/compare.js";
import { Fault } from "../model/fault.js";
import { type Range, sizeOf, totalSize, within } from "../model/ranges.js";
import { type Reading, spellStream, unread } from "../model/stream.js";
import { oneLine, storable } from "../model/text.js";
import { dayOf } from "../model/time.js";
import type { Quarantined } from "../model/transfer.js";
import { awaitPrices, type AwaitedPrice } from "./awaited-prices.js";
import { packName } from "./codec.js";
import { copyRows, encodeRows, type Row } from "./copy.js";
import type { Database, Sql } from "./database.js";
import { announce, announceAdded } from "./delivery/announce.js";
import { openIncidents } from "./incidents.js";
import { ensureMonths } from "./partitions.js";
import { inRange, storedQuarantine, storedTransfers } from "./rows.js";
import { cover, loadStream, lockStream, type Stream, uncoverAbove } from "./streams.js";
import { addToTotals, bumpVersion, deltasOf, recompute } from "./totals.js";

/** A reading, priced and ready to commit. */
export interface Write {
  /** The stream as it was before the reading was fetched. */
  stream: Stream;
  reading: Reading;
  /** What was final before the reading was fetched. */
  finalized: number;
  /** One for each of the reading's transfers. */
  rows: readonly Row[];
  awaited: readonly AwaitedPrice[];
  /** A repair reads settled ranges again, and runs while the stream is paused. */
  isRepair: boolean;
  /** A refresh reads a covered range again before it is final. */
  isRefresh?: boolean;
}

export interface Written {
  stream: Stream;
  added: number;
  removed: number;
}

function refusal(stream: Stream, { isRepair }: Write): Fault {
  if (stream.isPaused && !isRepair) return new Fault("paused", `${spellStream(stream)} is paused`);
  return new Fault("outdated", `${spellStream(stream)} changed while it was being read`);
}

async function quarantine(sql: Sql, streamId: number, events: readonly Quarantined[]): Promise<void> {
  if (events.length === 0) return;
  const plain = (_: string, value: unknown) =>
    typeof value === "bigint" || typeof value === "string" ? storable(String(value)) : value;
  const column = <T>(pick: (event: Quarantined) => T) => events.map(pick);
  await sql`
    insert into bridges.quarantine (stream_id, position, fingerprint, ts, tx_hash, origin, ordinal, raw, error)
    select ${streamId}::int, position, fingerprint, to_timestamp(time), decode(tx, 'hex'), origin, ordinal, raw::jsonb, error
    from unnest(
      ${column((event) => event.position)}::int8[],
      ${column(({ blockHash }) => (blockHash ? String(fingerprintOf(blockHash)) : null))}::int8[],
      ${column((event) => event.time)}::float8[],
      ${column((event) => packName(event.txHash).toString("hex"))}::text[],
      ${column((event) => event.origin)}::int[],
      ${column((event) => event.ordinal)}::int[],
      ${column((event) => JSON.stringify(event.raw, plain))}::text[],
      ${column((event) => oneLine(event.error))}::text[]
    ) as q(position, fingerprint, time, tx, origin, ordinal, raw, error)`;
}

/**
 * Writes a range that has never been read. The rows are copied before the stream is locked, so that
 * chunks copy side by side. If another writer took any of the range meanwhile, all is rolled back.
 */
export async function append(database: Database, write: Write): Promise<Written> {
  const { stream, reading, finalized, rows } = write;
  const claim = async (sql: Sql) => {
    const claimed = await cover(
      sql,
      stream,
      { ...reading, finalized },
      { ifUntouched: true, evenIfPaused: write.isRepair },
    );
    if (!claimed) throw refusal(await loadStream(sql, stream), write);
    return { stream: claimed, added: rows.length, removed: 0 };
  };
  if (rows.length === 0 && reading.quarantined.length === 0) return claim(database);

  const deltas = deltasOf(rows);
  const body = encodeRows(stream.id, rows, finalized);
  await ensureMonths(database, unique(deltas.map(({ hour }) => dayOf(hour))));
  return database.begin(async (sql) => {
    await copyRows(sql, body);
    const written = await claim(sql);
    await Promise.all([
      addToTotals(sql, stream.id, deltas),
      awaitPrices(sql, stream.id, write.awaited),
      quarantine(sql, stream.id, reading.quarantined),
      announceAdded(sql, written.stream, rows),
    ]);
    return written;
  });
}

/** Writes a range that may hold rows, changing only what differs. Unchanged rows keep their ids. */
export async function revise(database: Database, write: Write, evidence: Evidence): Promise<Written> {
  const { reading, finalized } = write;
  const { range } = reading;
  await ensureMonths(database, unique(reading.transfers.map(({ time }) => dayOf(time))));
  return database.begin(async (sql) => {
    const stream = await lockStream(sql, write.stream.id);
    const due = unread(stream, range, write.isRefresh ? Infinity : finalized);
    const isWanted = write.isRepair || (!stream.isPaused && totalSize(due) === sizeOf(range));
    if (!isWanted || stream.epoch !== write.stream.epoch) throw refusal(stream, write);

    const [stored, quarantined] = await Promise.all([
      storedTransfers(sql, stream.id, range),
      storedQuarantine(sql, stream.id, range),
    ]);
    const isUnchecked = ({ position, fingerprint }: StoredPlace) =>
      fingerprint !== undefined && !evidence.fingerprints.has(position);
    if (stored.some(isUnchecked)) throw refusal(stream, write);

    const { added, reorged, dropped } = compare(stored, evidence);
    const isAdded = new Set(added);
    const rows = write.rows.filter(({ transfer }) => isAdded.has(transfer));

    await markReorged(sql, stream, range, reorged);
    if (dropped.length > 0) {
      await announce(sql, stream, "dropped", range, sql`r.${idsOf(sql, dropped)}`);
      await sql`delete from bridges.transfer_rows r where ${inRange(sql, stream.id, range)} and ${idsOf(sql, dropped)}`;
    }
    if (stored.length > 0) await finalize(sql, stream, { from: range.from, to: Math.min(range.to, finalized) });
    if (rows.length > 0) await copyRows(sql, encodeRows(stream.id, rows, finalized));
    await announceAdded(sql, stream, rows, stored);
    await addToTotals(sql, stream.id, deltasOf(rows));
    await recompute(
      sql,
      stream.id,
      [...reorged, ...dropped].map(({ time }) => time),
    );
    if (rows.length > 0) await awaitPrices(sql, stream.id, write.awaited);

    if (quarantined.length > 0)
      await sql`delete from bridges.quarantine where ${idsOf(sql, superseded(quarantined, evidence))}`;
    await quarantine(sql, stream.id, reading.quarantined);
    const covered = (await cover(sql, stream, { ...reading, finalized })) ?? stream;
    return { stream: covered, added: added.length, removed: reorged.length + dropped.length };
  });
}

const idsOf = (sql: Sql, places: readonly StoredPlace[]) => sql`id = any(${places.map(({ id }) => id)}::int8[])`;

/** Losing a transfer that was final is an incident: someone may have acted on it. */
async function markReorged(sql: Sql, stream: Stream, range: Range, rows: readonly StoredTransfer[]): Promise<void> {
  if (rows.length === 0) return;
  const theirs = sql`${inRange(sql, stream.id, range)} and ${idsOf(sql, rows)}`;
  const [final] = await sql<{ position: string }[]>`
    select position from bridges.transfer_rows r where ${theirs} and status = 'finalized' order by position limit 1`;
  await announce(sql, stream, "reorged", range, sql`r.${idsOf(sql, rows)}`);
  await sql`update bridges.transfer_rows r set status = 'reorged' where ${theirs}`;
  if (!final) return;
  const message = `block ${final.position} was replaced after it was final, and its transfers are now reorged.`;
  await openIncidents(sql, [{ kind: "deep-reorg", subject: spellStream(stream), message }]);
}

async function finalize(sql: Sql, stream: Stream, range: Range): Promise<void> {
  const { id } = stream;
  await announce(sql, stream, "finalized", range, sql`r.status = 'confirming'`);
  const { count } = await sql`
    update bridges.transfer_rows r set status = 'finalized' where ${inRange(sql, id, range)} and status = 'confirming'`;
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
      await sql`delete from bridges.quarantine where stream_id = ${stream.id} and position > ${head}`;
    }
    return uncoverAbove(sql, stream.id, position);
  });
}
