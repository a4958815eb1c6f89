import type { Window } from "../model/time.js";
import type { Sql } from "./database.js";
import { during } from "./reads/fragments.js";

export interface Figures {
  depositUsd: number;
  withdrawUsd: number;
  depositTxs: number;
  withdrawTxs: number;
}

/** Each bridge's days, over all of its chains and with no mirror. */
export const observedDays = (sql: Sql, window: Window) => sql<(Figures & { bridge: string; day: number })[]>`
  select bridge, date_part('epoch', day) as day,
    sum(deposit_usd)::float8 as deposit_usd, sum(withdraw_usd)::float8 as withdraw_usd,
    sum(deposit_txs)::float8 as deposit_txs, sum(withdraw_txs)::float8 as withdraw_txs
  from bridges.volumes where ${during(sql, "day", window)} group by 1, 2`;
