// The joiner's tables. Every function that changes them needs `lockJoining`.
import { recordset, type Sql } from "./database.js";
import { COUNTED } from "./rows.js";

export interface StreamHour {
  streamId: number;
  hour: number;
}

/** What finds a transfer's row. */
export interface RowKey {
  streamId: number;
  time: number;
  id: string;
}

export interface Leg extends RowKey {
  key: string;
  isDeposit: boolean;
  chain: string;
  farChain: string | null;
  mateId: string | null;
}

const HOURS_AT_ONCE = 2000;
const ROWS_AT_ONCE = 5000;

const hoursOf = (sql: Sql, hours: readonly StreamHour[]) => sql`(
  select distinct "streamId" as stream_id, to_timestamp(hour) as hour
  from ${recordset(sql, hours)} as h("streamId" int, hour float8)
)`;

/** `offset 0` makes it one look into the index for each hour `h`, whatever the statistics say. */
const ofHour = (sql: Sql, table: "transfer_rows" | "legs") => sql`lateral (
  select * from ${sql(`bridges.${table}`)}
  where stream_id = h.stream_id and ts >= h.hour and ts < h.hour + interval '1 hour' offset 0
)`;

/** One worker joins at a time: two would each miss the leg that the other is adding. Lasts for the transaction. */
export async function lockJoining(sql: Sql): Promise<boolean> {
  const [{ isHeld }] = await sql<[{ isHeld: boolean }]>`
    select pg_try_advisory_xact_lock(hashtext('bridgeflow joining')) as is_held,
      set_config('plan_cache_mode', 'force_custom_plan', true)`;
  return isHeld;
}

export async function waitForJoining(sql: Sql): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext('bridgeflow joining'))`;
  await lockJoining(sql);
}

/** Whether live hours wait, and the ages in seconds of the oldest and the newest change to history. */
export async function backlog(sql: Sql) {
  const [found] = await sql<[{ hasLive: boolean; oldest: number | null; newest: number | null }]>`
    select (select min(marked_at) from bridges.unjoined_hours where is_live) is not null as has_live,
      date_part('epoch', now() - min(marked_at)) as oldest, date_part('epoch', now() - max(marked_at)) as newest
    from bridges.unjoined_hours where not is_live`;
  return found;
}

/** Takes the hours that have waited longest, a few thousand rows' worth. A rollback puts them back. */
export const takeUnjoined = (sql: Sql, isLive: boolean) => sql<StreamHour[]>`
  with waiting as (
    select ctid, * from bridges.unjoined_hours where is_live = ${isLive} order by marked_at limit ${HOURS_AT_ONCE}
  ),
  sized as (
    select stream_id, hour, sum(size) over (order by since, hour, stream_id) - size as before
    from (select stream_id, hour, min(marked_at) as since from waiting group by 1, 2) h, lateral (
      select coalesce(sum(transfers), 0) as size from bridges.hourly_volumes
      where stream_id = h.stream_id and period = h.hour
    ) v
  )
  delete from bridges.unjoined_hours
  where ctid = any(array(select ctid from waiting join sized using (stream_id, hour) where before < ${ROWS_AT_ONCE}))
  returning stream_id, date_part('epoch', hour) as hour`;

/** Makes these hours' legs match their rows. Returns the keys that gained or lost a leg. */
export async function syncLegs(sql: Sql, hours: readonly StreamHour[]): Promise<string[]> {
  const changed = await sql<{ key: string }[]>`
    with hours as ${hoursOf(sql, hours)},
    differing as materialized (
      select stream_id, ts, id, r.is_deposit, r.far_chain, r.key as new_key, l.key
      from (
        select r.stream_id, r.ts, r.id, r.is_deposit, r.far_chain,
          encode(substr(sha256(convert_to(bridge, 'UTF8') || message_key), 1, 16), 'hex')::uuid as key
        from hours h join bridges.streams s on s.id = h.stream_id, ${ofHour(sql, "transfer_rows")} r
        where message_key is not null and status in ${sql.unsafe(COUNTED)}
      ) r
      full join (select l.* from hours h, ${ofHour(sql, "legs")} l) l using (stream_id, ts, id)
      where (r.key, r.is_deposit, r.far_chain) is distinct from (l.key, l.is_deposit, l.far_chain)
    ),
    removed as (
      delete from bridges.legs l using differing d
      where l.key = any(array(select key from differing where key is not null))
        and (l.stream_id, l.ts, l.id) = (d.stream_id, d.ts, d.id)
      returning l.key
    ),
    added as (
      insert into bridges.legs (stream_id, ts, id, is_deposit, far_chain, key)
      select stream_id, ts, id, is_deposit, far_chain, new_key from differing
      -- A corrected row keeps its id, so its old leg must be gone first.
      where new_key is not null and (select count(*) from removed) >= 0
      returning key
    )
    table removed union table added`;
  return changed.map(({ key }) => key);
}

/** Oldest first. */
export const legsWithKeys = (sql: Sql, keys: readonly string[]) => sql<Leg[]>`
  select l.id, date_part('epoch', ts) as time, stream_id, key, is_deposit, chain, far_chain, mate_id
  from unnest(${keys}::text[]::uuid[]) k, lateral (select * from bridges.legs where key = k offset 0) l
  join bridges.streams s on s.id = stream_id
  order by ts, l.id`;

export async function setMates(sql: Sql, changes: readonly { leg: RowKey; mate: RowKey | undefined }[]): Promise<void> {
  if (changes.length === 0) return;
  const records = changes.map(({ leg, mate }) => ({
    ...{ stream: leg.streamId, time: leg.time, id: leg.id },
    ...{ mate_stream: mate?.streamId, mate_time: mate?.time, mate: mate?.id },
  }));
  await sql`
    update bridges.legs l set mate_stream_id = c.mate_stream, mate_ts = to_timestamp(c.mate_time), mate_id = c.mate
    from ${recordset(sql, records)} as c(stream int, time float8, id int8, mate_stream int, mate_time float8, mate int8)
    where (l.stream_id, l.ts, l.id) = (c.stream, to_timestamp(c.time), c.id)`;
}

/** A refunded deposit, whose mate is in its own stream, went nowhere. */
export async function rebuildRoutes(sql: Sql, hours: readonly StreamHour[]): Promise<void> {
  await sql`
    with hours as ${hoursOf(sql, hours)},
    cleared as (delete from bridges.hourly_routes r using hours h where (r.stream_id, r.period) = (h.stream_id, h.hour))
    insert into bridges.hourly_routes
      (period, stream_id, token_id, is_deposit, far_chain, transfers, unpriced, amount, usd, seconds)
    select hour, stream_id, token_id, is_deposit, far_chain,
      sum(counts_as), coalesce(sum(counts_as) filter (where usd_e8 is null), 0),
      sum(amount), coalesce(sum(usd_e8), 0) * 0.00000001,
      array_remove(array_agg(seconds), null)
    from (
      select h.hour, h.stream_id, r.token_id, r.is_deposit, r.counts_as, r.amount, r.usd_e8,
        coalesce(far.chain, r.far_chain) as far_chain,
        case when l.mate_ts < r.ts then 0 else date_part('epoch', l.mate_ts - r.ts)::int end as seconds
      from hours h cross join ${ofHour(sql, "transfer_rows")} r
      left join lateral (
        select * from bridges.legs
        where r.message_key is not null and (stream_id, ts, id) = (r.stream_id, r.ts, r.id) offset 0
      ) l on true
      left join bridges.streams far on far.id = l.mate_stream_id
      where r.status in ${sql.unsafe(COUNTED)} and (r.is_deposit or l.mate_id is null)
        and l.mate_stream_id is distinct from h.stream_id
    ) routed
    where far_chain is not null
    group by hour, stream_id, token_id, is_deposit, far_chain`;
}
