import type { Window } from "../../model/time.js";
import type { Sql } from "../database.js";

/** Deposits and withdrawals, with USD in hundred-millionths. `large` counts the large rows of both. */
export interface Flow {
  depositE8: bigint;
  withdrawalE8: bigint;
  deposits: number;
  withdrawals: number;
  large: number;
}

export type Grain = "hour" | "day";

export const volumesBy = (sql: Sql, grain: Grain) =>
  grain === "hour" ? sql`bridges.hourly_volumes` : sql`bridges.daily_volumes`;

const flowColumns = (sql: Sql) => sql`
  coalesce(round(sum(usd) filter (where is_deposit) * 1e8), 0) as deposit_e8,
  coalesce(round(sum(usd) filter (where not is_deposit) * 1e8), 0) as withdrawal_e8,
  coalesce(sum(transfers) filter (where is_deposit), 0)::float8 as deposits,
  coalesce(sum(transfers) filter (where not is_deposit), 0)::float8 as withdrawals,
  sum(large)::float8 as large`;

export interface PeriodFlow extends Flow {
  streamId: number;
  period: number;
}

/** Each stream's flow in each of the window's hours or days that had one, oldest first. */
export async function periodFlows(
  sql: Sql,
  grain: Grain,
  streamIds: readonly number[],
  { from, to }: Window,
): Promise<PeriodFlow[]> {
  const rows = await sql<[number, number, string, string, number, number, number][]>`
    select stream_id, date_part('epoch', period), ${flowColumns(sql)}
    from ${volumesBy(sql, grain)}
    where stream_id = any(${streamIds}::int[]) and period >= to_timestamp(${from}) and period < to_timestamp(${to})
    group by stream_id, period having sum(transfers) > 0
    order by stream_id, period`.values();
  return (rows as unknown as [number, number, string, string, number, number, number][]).map(
    ([streamId, period, depositE8, withdrawalE8, deposits, withdrawals, large]) => ({
      streamId,
      period,
      depositE8: BigInt(depositE8),
      withdrawalE8: BigInt(withdrawalE8),
      deposits,
      withdrawals,
      large,
    }),
  );
}
