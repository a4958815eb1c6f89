import type { Sql } from "../database.js";

export interface CoveredSpan {
  streamId: number;
  fromBlock: number;
  from: number | null;
  to: number | null;
}

/**
 * For each covered range, a window that lies inside it. The store has no times for a range's ends, but it has
 * the days of the transfers around them, and the time of the newest block.
 */
export const coveredSpans = (sql: Sql, streamIds: readonly number[]) => sql<CoveredSpan[]>`
  select id as stream_id, lower(blocks)::float8 as from_block,
    date_part('epoch', (
      select day + interval '1 day' from bridges.stream_days
      where stream_id = s.id and last_position >= lower(blocks) order by day limit 1
    )) as from,
    date_part('epoch', greatest(case when upper(blocks) = upper(covered) then newest_time end, (
      select day from bridges.stream_days
      where stream_id = s.id and first_position < upper(blocks) order by day desc limit 1
    ))) as to
  from bridges.streams s, unnest(covered) blocks
  where id = any(${streamIds}::int[])`;
