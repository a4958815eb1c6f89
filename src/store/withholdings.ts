import { NotFound } from "../model/fault.js";
import type { Range } from "../model/ranges.js";
import { END_OF_TIME } from "../model/time.js";
import { type Extent, spellExtent, type Withholding } from "../model/withholding.js";
import { type Actor, recordAction, signed } from "./actions.js";
import type { Sql } from "./database.js";
import type { StreamHour } from "./legs.js";
import { andIf, type Fragment } from "./reads/fragments.js";
import { isWithheld } from "./rows.js";
import { lockStream } from "./streams.js";
import { covers, releaseRows, withholdRows } from "./withheld-rows.js";

/** A withholding, with what it holds back now. Where two overlap, a transfer is in both. */
export interface Withheld extends Withholding {
  streamId: number;
  transfers: number;
  unpriced: number;
  usd: string;
}

/** The columns of `Extent`, over withholdings `w`. */
export const extentColumns = (sql: Sql): Fragment => sql`
  date_part('epoch', lower(w.times)) as "from", date_part('epoch', upper(w.times)) as "to",
  lower(w.positions)::float8 as "fromBlock", (upper(w.positions) - 1)::float8 as "toBlock"`;

/** Oldest first. */
export const listWithholdings = (sql: Sql, ids?: readonly number[]): Promise<Withheld[]> => sql<Withheld[]>`
  select w.id, w.stream_id, bridge, chain, ${extentColumns(sql)}, floor(date_part('epoch', at)) as at, actor as by, reason, held.*
  from bridges.withholdings w join bridges.streams s on s.id = w.stream_id, lateral (
    select coalesce(sum(counts_as), 0)::float8 as transfers,
      coalesce(sum(counts_as) filter (where usd_e8 is null), 0)::float8 as unpriced,
      trim_scale(coalesce(sum(usd_e8), 0) * 0.00000001) as usd
    from bridges.transfer_rows r
    where r.stream_id = w.stream_id and ${isWithheld(sql)}
      and r.ts >= coalesce(lower(w.times), '-infinity') and ${covers(sql)}
  ) held
  where true ${andIf(sql, ids, (some) => sql`w.id = any(${some}::int[])`)}
  order by w.id`;

/** The seconds within which all of an extent's stored rows lie. */
async function timesOf(sql: Sql, streamId: number, extent: Extent): Promise<Range> {
  const [days] = await sql<[{ first: number | null; end: number | null }]>`
    select date_part('epoch', min(day)) as first, date_part('epoch', max(day) + interval '1 day') as end
    from bridges.stream_days
    where stream_id = ${streamId} and int8range(first_position, last_position, '[]') && ${positionsOf(sql, extent)}`;
  return {
    from: Math.max(extent.from ?? 0, days.first ?? 0),
    to: Math.min(extent.to ?? END_OF_TIME, days.end ?? 0) - 1,
  };
}

const positionsOf = (sql: Sql, { fromBlock, toBlock }: Extent) =>
  sql`int8range(${fromBlock}::int8, ${toBlock}::int8, '[]')`;

/** Years of rows take longer than a reader's connection allows, and fill tables that were planned for as empty. */
const takeTime = (sql: Sql) => sql`
  select set_config('statement_timeout', '0', true), set_config('plan_cache_mode', 'force_custom_plan', true),
    set_config('enable_seqscan', 'off', true)`;

/** In a transaction. A range that is withheld just so already stays as it is. Returns the hours that changed. */
export async function addWithholding(
  sql: Sql,
  streamId: number,
  extent: Extent,
  by: Actor,
): Promise<{ id: number; hours: StreamHour[] }> {
  await takeTime(sql);
  const stream = await lockStream(sql, streamId);
  const ranges = sql`${positionsOf(sql, extent)}, tstzrange(to_timestamp(${extent.from}), to_timestamp(${extent.to}))`;
  const [same] = await sql<{ id: number }[]>`
    select id from bridges.withholdings where (stream_id, positions, times) = (${streamId}, ${ranges})`;
  if (same) return { id: same.id, hours: [] };
  const { actor, reason } = signed(by);
  const [{ id }] = await sql<[{ id: number }]>`
    insert into bridges.withholdings (stream_id, positions, times, actor, reason)
    values (${streamId}, ${ranges}, ${actor}, ${reason}) returning id`;
  await sql`update bridges.streams set is_withholding = true where id = ${streamId}`;
  const hours = await withholdRows(sql, stream, await timesOf(sql, streamId, extent));
  await recordAction(sql, { ...by, action: "withhold", on: [stream], detail: `#${id}, ${spellExtent(extent)}` });
  return { id, hours: hours.map((hour) => ({ streamId, hour })) };
}

export const noWithholding = (id: number): NotFound =>
  new NotFound(`There is no withholding ${id}, or it was released. \`bridgeflow withheld\` lists them.`);

/** In a transaction. Returns the hours that changed. */
export async function removeWithholding(sql: Sql, withheld: Withheld, by: Actor): Promise<StreamHour[]> {
  const { id, streamId } = withheld;
  await takeTime(sql);
  const stream = await lockStream(sql, streamId);
  const { count } = await sql`delete from bridges.withholdings where id = ${id}`;
  if (count === 0) throw noWithholding(id);
  await sql`
    update bridges.streams set is_withholding = exists (select from bridges.withholdings where stream_id = ${streamId})
    where id = ${streamId}`;
  const hours = await releaseRows(sql, stream, await timesOf(sql, streamId, withheld));
  await recordAction(sql, { ...by, action: "release", on: [stream], detail: `#${id}, ${spellExtent(withheld)}` });
  return hours.map((hour) => ({ streamId, hour }));
}
