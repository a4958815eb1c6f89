// A withheld row has a status of its own, which no total and no reader selects. All here needs the stream's lock.
import { NO_POSITION } from "../model/imports.js";
import type { Range } from "../model/ranges.js";
import type { Sql } from "./database.js";
import { announceChanges, announceFirst, announcePriced, announceWithheld, type Touched } from "./delivery/announce.js";
import type { Fragment } from "./reads/fragments.js";
import { COUNTED, inTimes, WITHHELD } from "./rows.js";
import type { Stream } from "./streams.js";
import { recompute } from "./totals.js";

/** Whether the withholding `w` covers the row `r`. A range that names a block cannot place a row that has none. */
export const covers = (sql: Sql): Fragment => sql`
  w.times @> r.ts and w.positions @> r.position and (r.position <> ${NO_POSITION} or w.positions = '(,)')`;

const isHeld = (sql: Sql, streamId: number) =>
  sql`exists (select from bridges.withholdings w where w.stream_id = ${streamId} and ${covers(sql)})`;

const toHide = (sql: Sql, { id }: Stream, times: Range) =>
  sql`${inTimes(sql, id, times)} and r.status in ${sql.unsafe(COUNTED)} and ${isHeld(sql, id)}`;

async function restate(sql: Sql, stream: Stream, status: Fragment, which: Fragment): Promise<Touched[]> {
  const touched = await sql<Touched[]>`
    with changed as (
      update bridges.transfer_rows r set status = (${status})::bridges.status where ${which} returning id, ts, position
    )
    select date_part('epoch', date_trunc('hour', ts)) as hour,
      array_agg(id::text) filter (where position >= ${stream.newsFrom ?? null}::int8) as news
    from changed group by 1`;
  await recompute(
    sql,
    stream.id,
    touched.map(({ hour }) => hour),
  );
  return touched;
}

/** Takes the rows of these times that a withholding covers out of the totals, and tells nobody. */
export const hideRows = (sql: Sql, stream: Stream, times: Range): Promise<Touched[]> =>
  restate(
    sql,
    stream,
    sql`case r.status when 'finalized' then 'withheld' else 'withheld-confirming' end`,
    toHide(sql, stream, times),
  );

/** Hides rows that subscribers may know of. Returns the hours that changed. */
export async function withholdRows(sql: Sql, stream: Stream, times: Range): Promise<number[]> {
  await announceWithheld(sql, stream, toHide(sql, stream, times));
  return (await hideRows(sql, stream, times)).map(({ hour }) => hour);
}

/** Puts back the rows of these times that no withholding covers any more. Returns the hours that changed. */
export async function releaseRows(sql: Sql, stream: Stream, times: Range): Promise<number[]> {
  const touched = await restate(
    sql,
    stream,
    sql`case r.status when 'withheld' then 'finalized' else 'confirming' end`,
    sql`${inTimes(sql, stream.id, times)} and r.status in ${sql.unsafe(WITHHELD)} and not ${isHeld(sql, stream.id)}`,
  );
  const news = touched.flatMap(({ news }) => news ?? []);
  await announcePriced(sql, stream, touched);
  if (news.length > 0) {
    // Not a join: `told` is empty most of the time, so its statistics would make that a loop over it for each row.
    const isUntold = sql`(select true from bridges.told where transfer_id = r.id) is null`;
    await announceFirst(sql, sql`${inTimes(sql, stream.id, times)} and r.id = any(${news}::int8[]) and ${isUntold}`);
    await announceChanges(sql, stream, times);
  }
  return touched.map(({ hour }) => hour);
}
