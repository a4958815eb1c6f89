import type { Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { during, type Grain, volumesBy } from "./fragments.js";

/** Deposits and withdrawals, with USD in hundred-millionths. */
export interface Flow {
  depositE8: bigint;
  withdrawalE8: bigint;
  deposits: number;
  withdrawals: number;
}

export interface PeriodFlow extends Flow {
  streamId: number;
  period: number;
  /** Of both directions: rows that are large, and transfers that have no USD value. */
  large: number;
  unpriced: number;
}

/** Each stream's flow in each of the window's hours or days that had one, oldest first. */
export async function periodFlows(
  sql: Sql,
  grain: Grain,
  streamIds: readonly number[],
  window: Window,
): Promise<PeriodFlow[]> {
  const rows = await sql<(Omit<PeriodFlow, `${string}E8`> & { depositE8: string; withdrawalE8: string })[]>`
    select stream_id, date_part('epoch', period) as period,
      coalesce(round(sum(usd) filter (where is_deposit) * 1e8), 0) as deposit_e8,
      coalesce(round(sum(usd) filter (where not is_deposit) * 1e8), 0) as withdrawal_e8,
      coalesce(sum(transfers) filter (where is_deposit), 0)::float8 as deposits,
      coalesce(sum(transfers) filter (where not is_deposit), 0)::float8 as withdrawals,
      sum(large)::float8 as large, sum(unpriced)::float8 as unpriced
    from ${volumesBy(sql, grain)} v
    where stream_id = any(${streamIds}::int[]) and ${during(sql, "v.period", window)}
    group by stream_id, v.period having sum(transfers) > 0
    order by stream_id, v.period`;
  return rows.map((row) => ({ ...row, depositE8: BigInt(row.depositE8), withdrawalE8: BigInt(row.withdrawalE8) }));
}

/** The start of the newest hour in which one of the streams has a transfer. */
export async function newestHour(sql: Sql, streamIds: readonly number[]): Promise<Date | undefined> {
  const [newest] = await sql<{ period: Date }[]>`
    select period from bridges.hourly_volumes where stream_id = any(${streamIds}::int[]) and transfers > 0
    order by period desc limit 1`;
  return newest?.period;
}
