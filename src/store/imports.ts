// Writes what `import` brings, and keeps the record of it.
import postgres from "postgres";
import { unique } from "../model/collections.js";
import { InputError } from "../model/fault.js";
import {
  IMPORTED,
  IMPORTED_SUM,
  NO_POSITION,
  readIn,
  secondsRead,
  type TimedRange,
  withTimed,
} from "../model/imports.js";
import { contains, overlaps, type Range, type Ranges, spanOf, union, widened } from "../model/ranges.js";
import { dayOf, HOUR, hourOf } from "../model/time.js";
import type { Transfer } from "../model/transfer.js";
import type { OldTable } from "./bridges-server.js";
import { spellName } from "./codec.js";
import { copyRows, encodeRows, type Row } from "./copy.js";
import type { Database, Sql } from "./database.js";
import { around, dropImported, ofTransactions, saveImports, shareHours, sumsOf } from "./imported-rows.js";
import { ensureMonths } from "./partitions.js";
import { isImported } from "./rows.js";
import { lockStream, raiseEpoch, type Stream } from "./streams.js";
import { recompute } from "./totals.js";
import { admit, type Write } from "./write.js";

const EXCLUSION_VIOLATION = "23P01";
const DEADLOCK = "40P01";

const ledger = (sql: Sql, table: OldTable) =>
  table === "transactions" ? sql`bridges.imported_transactions` : sql`bridges.imported_hours`;

const idRange = (sql: Sql, { from, to }: Range) => sql`int8range(${from}::int8, ${to}::int8, '[]')`;

/** Ids mean something only in one database and its copies, which share their config ids. */
export async function bindSource(sql: Sql, configIds: readonly string[]): Promise<void> {
  await sql`delete from bridges.imported_configs where not exists (select from bridges.streams where imports is not null)`;
  const [{ isOther }] = await sql<[{ isOther: boolean }]>`
    select exists (select from bridges.imported_configs)
      and not exists (select from bridges.imported_configs where id = any(${configIds}::text[]::uuid[])) as is_other`;
  if (isOther) {
    throw new InputError(
      "History was imported here from another bridges-server, and this one's would double it. Import into a new database.",
    );
  }
  await sql`insert into bridges.imported_configs select unnest(${configIds}::text[]::uuid[]) on conflict do nothing`;
}

/** Those of these ascending ids that no import has dealt with. */
export async function newIds(sql: Sql, table: OldTable, ids: readonly number[]): Promise<number[]> {
  const [{ ends }] = await sql<[{ ends: [number, number][] | null }]>`
    select json_agg(array[lower(part), upper(part) - 1] order by part) as ends
    from ${ledger(sql, table)}, unnest(ids) part where ids && ${idRange(sql, spanOf(ids))}`;
  const done = ends ?? [];
  let at = 0;
  return ids.filter((id) => {
    while ((done[at]?.[1] ?? Infinity) < id) at++;
    return id < (done[at]?.[0] ?? Infinity);
  });
}

/** The table refuses an id that it has, so two imports at once cannot both write a row. */
export async function recordIds(sql: Sql, table: OldTable, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  const runs = union(ids.map((id) => ({ from: id, to: id }))).map(({ from, to }) => `[${from},${to}]`);
  await sql`insert into ${ledger(sql, table)} values (${`{${runs.join()}}`}::text::int8multirange)`.catch(
    (error: unknown) => {
      if (!(error instanceof postgres.PostgresError) || ![EXCLUSION_VIOLATION, DEADLOCK].includes(error.code))
        throw error;
      throw new InputError("Another import is copying the same rows. Let it finish, and then run this one again.");
    },
  );
}

/** Folds the records of a page's streams into one. */
export async function compactIds(sql: Sql, table: OldTable, page: Range): Promise<void> {
  await sql`
    with parts as (delete from ${ledger(sql, table)} where ids <@ ${idRange(sql, page)} returning ids)
    insert into ${ledger(sql, table)} select range_agg(part) from parts, unnest(ids) part having count(*) > 0`;
}

/** Has the stream's writers look out for imported rows. The new epoch refuses the writes that began without knowing. */
export function expectImports(database: Database, streamId: number, { isTimed = false } = {}): Promise<Stream> {
  return database.begin(async (sql) => {
    const stream = await lockStream(sql, streamId);
    if (stream.imports && (stream.imports.timed || !isTimed)) return stream;
    await saveImports(sql, streamId, { ...stream.imports, timed: isTimed ? [] : undefined });
    await raiseEpoch(sql, streamId);
    return lockStream(sql, streamId);
  });
}

/** Records the times of a range that was read before its stream was timed. */
export async function addTimed(database: Database, streamId: number, range: TimedRange): Promise<void> {
  await database.begin(async (sql) => {
    const { imports } = await lockStream(sql, streamId);
    await saveImports(sql, streamId, { ...imports, timed: withTimed(imports?.timed ?? [], range) });
  });
}

/** Those of these hours in which the stream has transfers that were imported one by one, or else that were read. */
export async function hoursWithRows(
  sql: Sql,
  streamId: number,
  hours: readonly number[],
  kind: "imported" | "read",
): Promise<Set<number>> {
  if (hours.length === 0) return new Set();
  const rows = await sql<{ hour: number }[]>`
    select hour from unnest(${unique(hours)}::float8[]) hour where exists (
      select from bridges.transfer_rows
      where stream_id = ${streamId} and ts >= to_timestamp(hour) and ts < to_timestamp(hour + ${HOUR})
        and ${kind === "imported" ? sql`ordinal = ${IMPORTED}` : sql`ordinal >= 0`}
      offset 0
    )`;
  return new Set(rows.map(({ hour }) => hour));
}

const isByTime = ({ position, ordinal }: Transfer) => position === NO_POSITION && ordinal === IMPORTED;
const isSum = ({ ordinal }: Transfer) => ordinal === IMPORTED_SUM;

/** The rows that nothing stored stands for yet. */
async function stillMissing(sql: Sql, stream: Stream, rows: readonly Row[]): Promise<Row[]> {
  const isRead = readIn(stream);
  const unread = rows.filter(({ transfer }) => !isRead(transfer));
  const transfers = unread.map(({ transfer }) => transfer);

  const nearRead: Ranges = secondsRead(stream).map(around);
  const doubtful = transfers.filter((each) => isByTime(each) && nearRead.some((range) => contains(range, each.time)));
  const stored =
    doubtful.length > 0
      ? await sql<{ txHash: Buffer }[]>`
          select tx_hash from bridges.transfer_rows r
          where ${ofTransactions(sql, stream.id, doubtful)} and not ${isImported(sql)} and r.status <> 'reorged'`
      : [];
  const hashes = new Set(stored.map(({ txHash }) => spellName(txHash)));
  const sumHours = transfers.filter(isSum).map(({ time }) => time);
  const hours = await hoursWithRows(sql, stream.id, sumHours, "imported");
  return unread.filter(({ transfer }) =>
    isSum(transfer) ? !hours.has(transfer.time) : !(isByTime(transfer) && hashes.has(transfer.txHash)),
  );
}

/** One stream's part of a page of an old table. */
interface ImportBatch extends Pick<Write, "rows" | "awaited" | "tokens"> {
  streamId: number;
  table: OldTable;
  ids: readonly number[];
}

/** Writes the rows whose place has not been read, with the record of their ids, and returns them. */
export async function writeImported(database: Database, batch: ImportBatch): Promise<Transfer[]> {
  const { streamId: id } = batch;
  await ensureMonths(database, unique(batch.rows.map(({ transfer }) => dayOf(transfer.time))));
  return database.begin(async (sql) => {
    const stream = await lockStream(sql, id);
    const [rows] = await Promise.all([stillMissing(sql, stream, batch.rows), recordIds(sql, batch.table, batch.ids)]);
    if (rows.length === 0) return [];
    const transfers = rows.map(({ transfer }) => transfer);
    const timesOf = (which: (transfer: Transfer) => boolean) => transfers.filter(which).map(({ time }) => time);
    const { blocks, times, sums, timed } = stream.imports ?? {};

    // An hour has its rows or its sum, and rows can come back, as from a backup.
    const hours = unique(timesOf((transfer) => !isSum(transfer)).map(hourOf));
    const hasSums = hours.length > 0 && overlaps(sums, spanOf(hours));
    const summed = hasSums ? await dropImported(sql, sumsOf(sql, id, hours)) : [];

    await copyRows(sql, encodeRows(id, rows, Infinity));
    await Promise.all([
      admit(sql, stream, { ...batch, rows }),
      saveImports(sql, id, {
        blocks: widened(
          blocks,
          transfers.map(({ position }) => position).filter((position) => position !== NO_POSITION),
        ),
        times: widened(times, timesOf(isByTime)),
        sums: widened(sums, timesOf(isSum)),
        timed,
      }),
    ]);
    const partlyRead = await hoursWithRows(sql, id, timesOf(isSum), "read");
    await recompute(sql, id, [...summed, ...(await shareHours(sql, id, [...partlyRead]))]);
    return transfers;
  });
}
