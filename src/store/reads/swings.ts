// What the volume alert reads.
import { DAY, type Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { WITHHELD } from "../rows.js";
import { during } from "./fragments.js";

export interface HourOfStream {
  streamId: number;
  hour: number;
  usd: number;
  transfers: number;
}

/** Both directions together. An hour with no transfer has no row. */
export const hourlySums = (sql: Sql, streamIds: readonly number[], window: Window) => sql<HourOfStream[]>`
  select stream_id, date_part('epoch', period) as hour, sum(usd)::float8 as usd, sum(transfers)::float8 as transfers
  from bridges.hourly_volumes
  where stream_id = any(${streamIds}::int[]) and ${during(sql, "period", window)}
  group by stream_id, period`;

export interface CloseLook {
  /** Whether the coverage that begins at `coveredFrom` began before the window. */
  isCovered: boolean;
  hasWithheld: boolean;
  /** The USD value of the window's largest transfer. */
  largest: number;
  /** The address of the token that moved most USD in it. */
  token: string | null;
}

/** What the rows say of a window whose totals look wrong. */
export async function closeLook(sql: Sql, streamId: number, window: Window, coveredFrom: number): Promise<CloseLook> {
  const rows = (times: Window) =>
    sql`from bridges.transfer_rows where stream_id = ${streamId} and ${during(sql, "ts", times)}`;
  const [look] = await sql<[CloseLook]>`
    select
      exists (select ${rows({ from: window.from - 7 * DAY, to: window.from })} and position >= ${coveredFrom}) as is_covered,
      exists (select ${rows(window)} and status in ${sql.unsafe(WITHHELD)}) as has_withheld,
      (select coalesce(max(usd_e8), 0) / 1e8::float8 ${rows(window)} and status <> 'reorged') as largest,
      (
        select address from bridges.hourly_volumes join bridges.tokens t on t.id = token_id
        where stream_id = ${streamId} and ${during(sql, "period", window)} group by address order by sum(usd) desc limit 1
      ) as token`;
  return look;
}
