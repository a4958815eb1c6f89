import type { Window } from "../../model/time.js";
import { recordset, type Sql } from "../database.js";
import type { RowKey } from "../legs.js";
import { WITHHELD } from "../rows.js";
import { andIf, during, type Fragment } from "./fragments.js";
import { transferColumns, type TransferPlace, type TransferRow } from "./transfers.js";

/** The row of the leg `l` as `r`, unless a reorg has taken it since it was joined, and its token as `t`. */
const rowOfLeg = (sql: Sql) => sql`
  cross join lateral (
    select * from bridges.transfer_rows
    where (stream_id, ts, id) = (l.stream_id, l.ts, l.id) and status in ('confirming', 'finalized') offset 0
  ) r
  join bridges.tokens t on t.id = r.token_id`;

/** Every leg of the joined journeys that these rows belong to, oldest first, each with its deposit's id. */
export const joinedLegs = (sql: Sql, rows: readonly RowKey[]) => sql<(TransferRow & { depositId: string })[]>`
  with journeys as materialized (
    select distinct key, case when is_deposit then l.id else mate_id end as deposit_id
    from ${recordset(
      sql,
      rows.map(({ streamId, time, id }) => ({ stream: streamId, time, id })),
    )} as k(stream int, time float8, id int8)
    join bridges.legs l on (l.stream_id, l.ts, l.id) = (k.stream, to_timestamp(k.time), k.id)
    where mate_id is not null
  )
  select ${transferColumns(sql)}, deposit_id
  from journeys j join bridges.legs l on l.key = j.key and deposit_id in (l.id, l.mate_id) ${rowOfLeg(sql)}
  order by r.ts, r.id`;

/**
 * For each covered range of these bridges, a window that lies inside it: from its first transfer to its last, and
 * out to the oldest and the newest block that the stream has seen. A range of seconds is its own window.
 * A payout may be missing from the hours that have withheld rows.
 */
function readWindows(sql: Sql, bridges: readonly string[]): Fragment {
  const edge = (pick: Fragment, dayFits: Fragment, rowFits: Fragment) => sql`(
    select (
      select ${pick}(ts) from bridges.transfer_rows
      where stream_id = s.id and ts >= day and ts < day + interval '1 day' and ordinal >= 0 and ${rowFits}
    )
    from (select ${pick}(day) as day from bridges.stream_days where stream_id = s.id and ${dayFits}) d
  )`;
  return sql`
    select id as stream_id, bridge, chain,
      case when not is_withholding then '{}' else (
        select coalesce(range_agg(tstzrange(hour, hour + interval '1 hour')), '{}') from (
          select distinct date_trunc('hour', ts) as hour from bridges.transfer_rows
          where stream_id = s.id and status <> 'finalized' and status in ${sql.unsafe(WITHHELD)}
        ) hours
      ) end as withheld,
      case when unit = 'second' then to_timestamp(lower(blocks))
        when lower(blocks) = lower(covered) then least(oldest_time, first) else first end as since,
      case when unit = 'second' then to_timestamp(upper(blocks) - 1)
        when upper(blocks) = upper(covered) then greatest(newest_time, last) else last end as until
    from bridges.streams s, unnest(covered) blocks, lateral (
      select ${edge(sql`min`, sql`last_position >= lower(blocks)`, sql`position >= lower(blocks)`)} as first,
        ${edge(sql`max`, sql`first_position < upper(blocks)`, sql`position < upper(blocks)`)} as last
      offset 0
    ) transfers
    where bridge = any(${bridges}::text[])`;
}

export interface UnpaidQuery {
  streamIds: readonly number[];
  /** Those of the streams. */
  bridges: readonly string[];
  window: Window;
  /** The seconds that a payout may take. */
  allowance: number;
  /** Those whose far chain has been read and joined for all of the allowance, or the others. */
  isOverdue: boolean;
  farChains?: readonly string[];
  ids?: readonly string[];
  before?: TransferPlace;
  limit: number;
}

/** Deposits that have a message key and no payout, newest first. */
export function unpaidDeposits(sql: Sql, query: UnpaidQuery): Promise<TransferRow[]> {
  const due = sql`l.ts + make_interval(secs => ${query.allowance})`;
  const isOverdue = sql`exists (
    select from windows w
    where (w.bridge, w.chain) = (s.bridge, l.far_chain) and since <= l.ts and until >= ${due}
      and not (unjoined + withheld) && tstzrange(l.ts, ${due}, '[]')
  )`;
  // A fresh mark on the running hour is ignored: every block makes one, and the answer would flicker.
  return sql<TransferRow[]>`
    with windows as materialized (
      select w.*, coalesce(u.hours, '{}') as unjoined from (${readWindows(sql, query.bridges)}) w
      left join (
        select stream_id, range_agg(tstzrange(hour, hour + interval '1 hour')) as hours from bridges.unjoined_hours
        where hour < date_trunc('hour', now()) or marked_at < now() - interval '5 seconds' group by 1
      ) u using (stream_id)
    )
    select ${transferColumns(sql)}
    from (
      select l.* from bridges.legs l join bridges.streams s on s.id = l.stream_id
      where is_deposit and mate_id is null and stream_id = any(${query.streamIds}::int[]) and ${during(sql, "ts", query.window)}
        ${andIf(sql, query.farChains, (chains) => sql`far_chain = any(${chains}::text[])`)}
        ${andIf(sql, query.ids, (ids) => sql`l.id = any(${ids}::int8[])`)}
        ${andIf(sql, query.before, ({ time, id }) => sql`(ts, l.id) < (to_timestamp(${time}), ${id}::int8)`)}
        and ${query.isOverdue ? isOverdue : sql`not ${isOverdue}`}
      order by ts desc, l.id desc offset 0
    ) l ${rowOfLeg(sql)}
    order by l.ts desc, l.id desc limit ${query.limit}`;
}
