// How imported rows give way to what is read. All here needs the stream's lock.
import { unique } from "../model/collections.js";
import { IMPORTED_SUM, type Imports, NO_POSITION, secondsOf, type TimedRange, withTimed } from "../model/imports.js";
import { contains, gaps, overlaps, type Range, spanOf, union } from "../model/ranges.js";
import type { Reading } from "../model/stream.js";
import { DAY, HOUR, hourOf } from "../model/time.js";
import type { Place } from "../model/transfer.js";
import { packName } from "./codec.js";
import { jsonb, type Sql } from "./database.js";
import type { Fragment } from "./reads/fragments.js";
import { inPositions, inTimes, isImported } from "./rows.js";
import type { Stream } from "./streams.js";

export async function saveImports(sql: Sql, streamId: number, imports: Imports): Promise<void> {
  await sql`update bridges.streams set imports = ${jsonb(sql, imports)} where id = ${streamId}`;
}

/** Deletes the imported rows that `which` selects, and returns their hours, whose totals the caller must recompute. */
export async function dropImported(sql: Sql, which: Fragment): Promise<number[]> {
  const hours = await sql<{ hour: number }[]>`
    with dropped as (delete from bridges.transfer_rows r where ${which} and ${isImported(sql)} returning id, ts),
    forgotten as (delete from bridges.shrunken_sums where transfer_id in (select id from dropped))
    select distinct date_part('epoch', date_trunc('hour', ts)) as hour from dropped`;
  return hours.map(({ hour }) => hour);
}

/** Selects, as `r`, a stream's imported sums of these hours. */
export const sumsOf = (sql: Sql, streamId: number, hours: readonly number[]): Fragment => sql`
  ${inTimes(sql, streamId, spanOf(hours))} and r.ordinal = ${IMPORTED_SUM}
  and r.ts in (select to_timestamp(unnest(${hours}::float8[])))`;

/**
 * Has the sums of these hours make room for the rows that were read there, from now on.
 * Returns the hours that have any. Recomputing their totals is what shrinks them.
 */
export async function shareHours(sql: Sql, streamId: number, hours: readonly number[]): Promise<number[]> {
  if (hours.length === 0) return [];
  const shared = await sql<{ hour: number }[]>`
    with sums as (select * from bridges.transfer_rows r where ${sumsOf(sql, streamId, hours)}),
    kept as (
      insert into bridges.shrunken_sums (transfer_id, ts, usd_e8, stream_id, counts_as, is_deposit)
      select id, ts, usd_e8, stream_id, counts_as, is_deposit from sums on conflict do nothing
    )
    select distinct date_part('epoch', ts) as hour from sums`;
  return shared.map(({ hour }) => hour);
}

/** bridges-server dates a payout by its deposit, or a transfer by an API's clock, so the two times can be this far apart. */
export const around = ({ from, to }: Range): Range => ({ from: from - DAY, to: to + DAY });

/** Selects, as `r`, a stream's rows of these transactions. */
export function ofTransactions(
  sql: Sql,
  streamId: number,
  places: readonly Pick<Place, "time" | "txHash">[],
): Fragment {
  const hashes = unique(places.map(({ txHash }) => `\\x${packName(txHash).toString("hex")}`));
  return sql`${inTimes(sql, streamId, around(spanOf(places.map(({ time }) => time))))}
    and (bridges.tail(r.tx_hash), r.tx_hash) in (select bridges.tail(h), h from unnest(${hashes}::text[]::bytea[]) h)`;
}

/**
 * Deletes the imported rows that a reading replaces: by block where they have one, else by time and by hash.
 * A sum goes once all of its hour has been read, and shrinks until then.
 * `timed` is the reading's range, where the stream is timed. Returns the stream as it now is, and the hours to recompute.
 */
export async function replaceImported(
  sql: Sql,
  stream: Stream,
  { reading: { range, transfers }, timed }: { reading: Reading; timed?: TimedRange },
): Promise<{ stream: Stream; hours: number[] }> {
  const { id, unit } = stream;
  let { imports } = stream;
  if (!imports) return { stream, hours: [] };
  const { blocks, times, sums } = imports;
  const selections: Fragment[] = [];
  if (unit === "block" && overlaps(blocks, range)) selections.push(inPositions(sql, id, range));

  let seconds = unit === "second" ? [range] : [];
  if (timed) {
    const earlier = secondsOf(imports.timed);
    imports = { ...imports, timed: withTimed(imports.timed ?? [], timed) };
    seconds = secondsOf(imports.timed).flatMap((span) => gaps(span, earlier));
    await saveImports(sql, id, imports);
  }
  // A stream may have been read by the block when its rows were imported.
  const isTimed = unit === "second" ? sql`true` : sql`r.position = ${NO_POSITION}`;
  const holds = (span: Range) => overlaps(times, span) || (unit === "second" && !!blocks);
  const read = unit === "second" ? union([...stream.seen, range]) : secondsOf(imports.timed);
  for (const span of seconds) {
    const unbroken = read.find((part) => overlaps(part, span)) ?? span;
    const hours = { from: Math.max(hourOf(span.from), unbroken.from), to: Math.min(span.to, unbroken.to - HOUR + 1) };
    if (holds(span)) selections.push(sql`${inTimes(sql, id, span)} and ${isTimed}`);
    if (overlaps(sums, hours)) selections.push(sql`${inTimes(sql, id, hours)} and r.ordinal = ${IMPORTED_SUM}`);
  }
  if (transfers.length > 0 && holds(around(spanOf(transfers.map(({ time }) => time)))))
    selections.push(sql`${ofTransactions(sql, id, transfers)} and ${isTimed}`);

  const dropped = await Promise.all(selections.map((which) => dropImported(sql, which)));
  const hours = sums ? unique(transfers.map(({ time }) => hourOf(time))).filter((hour) => contains(sums, hour)) : [];
  return { stream: { ...stream, imports }, hours: [...dropped.flat(), ...(await shareHours(sql, id, hours))] };
}
