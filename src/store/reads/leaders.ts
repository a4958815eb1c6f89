// The tokens and addresses that moved the most in a window.
import { DAY, type Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { during, type Grain, volumesBy } from "./fragments.js";
import { COUNTED } from "./transfers.js";

export interface Leader {
  isDeposit: boolean;
  key: string;
  usd: number;
}

export interface TokenLeader extends Leader {
  amount: string;
  symbol: string;
  decimals: number;
  /** Of all tokens in this direction, not only the leaders. */
  totalUsd: number;
  totalTransfers: number;
}

export interface LeaderQuery {
  streamIds: readonly number[];
  window: Window;
  /** How many to return for each direction. */
  count: number;
}

/** By price key, largest first. Tokens that share a key but not their decimals are added in the finest of them. */
export const topTokens = (sql: Sql, grain: Grain, { streamIds, window, count }: LeaderQuery) => sql<TokenLeader[]>`
  with by_token as (
    select token_id, is_deposit, sum(amount) as amount, sum(usd) as usd, sum(transfers) as transfers
    from ${volumesBy(sql, grain)}
    where stream_id = any(${streamIds}::int[]) and ${during(sql, "period", window)} and transfers > 0
    group by token_id, is_deposit
  ), by_key as (
    select is_deposit, price_key as key, sum(usd) as usd, array_agg(token_id) as token_ids,
      coalesce(max(decimals), 0) as decimals,
      row_number() over (direction order by sum(usd) desc, price_key collate "C") as rank,
      sum(sum(usd)) over direction as total_usd, sum(sum(transfers)) over direction as total_transfers
    from by_token join bridges.tokens t on t.id = token_id
    group by is_deposit, price_key
    window direction as (partition by is_deposit)
  )
  select k.is_deposit, key, k.usd::float8, k.decimals, total_usd::float8, total_transfers::float8,
    coalesce(min(t.symbol), '') as symbol,
    trim_scale(sum(v.amount * 10::numeric ^ (k.decimals - coalesce(t.decimals, k.decimals)))) as amount
  from by_key k
  join by_token v on v.token_id = any(k.token_ids) and v.is_deposit = k.is_deposit
  join bridges.tokens t on t.id = v.token_id
  where rank <= ${count}
  group by k.is_deposit, key, k.usd, k.decimals, total_usd, total_transfers, rank
  order by rank`;

/** By `chain:address`, largest first: from the daily rollup where it is current, and else from rows. */
export const topAddresses = (sql: Sql, { streamIds, window, count }: LeaderQuery) => sql<
  (Leader & { transfers: number })[]
>`
  with parts as (
    select stream_id, day, chain,
      not changed and ${during(sql, "day", { from: window.from, to: window.to - DAY + 1 })} as is_built
    from bridges.stream_days join bridges.streams s on s.id = stream_id
    where stream_id = any(${streamIds}::int[]) and ${during(sql, "day", { from: window.from - DAY + 1, to: window.to })}
  ), totals as materialized (
    select chain, is_deposit, address, sum(usd) as usd, sum(transfers) as transfers
    from parts p, lateral (
      select is_deposit, address, usd, transfers from bridges.daily_addresses a
      where p.is_built and a.day = p.day and a.stream_id = p.stream_id
      union all
      select is_deposit, case when is_deposit then tx_from else tx_to end, coalesce(usd_e8, 0) * 0.00000001, counts_as
      from bridges.transfer_rows r
      where not p.is_built and r.stream_id = p.stream_id and ts >= p.day and ts < p.day + interval '24 hours'
        and ${during(sql, "ts", window)} and status = any(${COUNTED}::text[]::bridges.status[])
    ) moved
    where address is not null
    group by chain, is_deposit, address
  )
  select is_deposit, chain || ':' || bridges.spell(address) as key, usd::float8, transfers::float8
  from (values (true), (false)) direction (wanted), lateral (
    select * from totals where is_deposit = wanted order by usd desc, address, chain limit ${count}
  ) top
  order by top.usd desc, address, chain`;
