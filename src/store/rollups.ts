import { unique } from "../model/collections.js";
import type { StreamKey } from "../model/stream.js";
import { dayOf, type Window } from "../model/time.js";
import type { Database, Sql } from "./database.js";
import { COUNTED } from "./rows.js";
import { among, lockStream } from "./streams.js";
import { recompute, storedSums, sumsOfHours, sumsOfRows } from "./totals.js";

export interface StreamDay extends StreamKey {
  streamId: number;
  day: number;
}

/** The days that touch `window` and have rows, oldest first. */
export function daysIn(
  sql: Sql,
  { from, to }: Window,
  { streams, onlyChanged = false }: { streams?: readonly StreamKey[]; onlyChanged?: boolean },
): Promise<StreamDay[]> {
  return sql<StreamDay[]>`
    select stream_id, bridge, chain, date_part('epoch', day) as day
    from bridges.stream_days join bridges.streams s on s.id = stream_id
    where day >= to_timestamp(${dayOf(from)}) and day < to_timestamp(${to})
      and ${onlyChanged ? sql`changed` : sql`true`} and ${streams ? among(sql, streams) : sql`true`}
    order by day, stream_id`;
}

/** Whether the stored totals of these hours, and of their days, equal the sums of their rows. */
export async function totalsHold(sql: Sql, streamId: number, hours: readonly number[]): Promise<boolean> {
  const days = unique(hours.map(dayOf));
  const pairs = [
    [sumsOfRows(sql, streamId, hours), sql`select * ${storedSums(sql, "hourly_volumes", streamId, hours)}`],
    [sumsOfHours(sql, streamId, days), sql`select * ${storedSums(sql, "daily_volumes", streamId, days)}`],
  ] as const;
  for (const [derived, stored] of pairs) {
    const { length } = await sql`
      with a as (${derived}), b as (${stored}) (table a except table b) union all (table b except table a) limit 1`;
    if (length > 0) return false;
  }
  return true;
}

/** Recomputes these hours if their totals are off, and says whether they were. */
export async function mendTotals(database: Database, streamId: number, hours: readonly number[]): Promise<boolean> {
  if (await totalsHold(database, streamId, hours)) return false;
  await database.begin(async (sql) => {
    await lockStream(sql, streamId);
    await recompute(sql, streamId, hours);
  });
  return true;
}

/** Builds a closed day's address totals. They stand until the day changes again. */
export async function closeDay(database: Database, { streamId, day }: StreamDay): Promise<void> {
  await database.begin(async (sql) => {
    await lockStream(sql, streamId);
    const start = sql`to_timestamp(${day})`;
    await sql`delete from bridges.daily_addresses where stream_id = ${streamId} and day = ${start}`;
    await sql`
      insert into bridges.daily_addresses (day, stream_id, is_deposit, address, transfers, usd)
      select ${start}, stream_id, is_deposit, address, sum(counts_as), coalesce(sum(usd_e8), 0) * 0.00000001
      from bridges.transfer_rows, lateral (select case when is_deposit then tx_from else tx_to end as address) party
      where stream_id = ${streamId} and ts >= ${start} and ts < ${start} + interval '1 day'
        and status in ${sql.unsafe(COUNTED)} and address is not null
      group by stream_id, is_deposit, address`;
    await sql`update bridges.stream_days set changed = false where stream_id = ${streamId} and day = ${start}`;
  });
}
