import type { Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment, type Grain, volumesBy } from "./fragments.js";

/** One direction's sums. `amount` means something only for a single token. */
export interface Sums {
  usd: string;
  transfers: number;
  unpriced: number;
  amount: string;
}

export interface BothWays {
  deposits: Sums;
  withdrawals: Sums;
}

/** The columns of `BothWays`, over rows of a volume table. */
export function bothWays(sql: Sql): Fragment {
  const sums = (way: Fragment) => sql`json_build_object(
    'usd', trim_scale(coalesce(sum(usd) filter (where ${way}), 0))::text,
    'transfers', coalesce(sum(transfers) filter (where ${way}), 0),
    'unpriced', coalesce(sum(unpriced) filter (where ${way}), 0),
    'amount', trim_scale(coalesce(sum(amount) filter (where ${way}), 0))::text)`;
  return sql`${sums(sql`is_deposit`)} as deposits, ${sums(sql`not is_deposit`)} as withdrawals`;
}

/** A group's place in the order. What is not grouped by is "" or 0. */
export type VolumePlace = readonly [time: number, bridge: string, chain: string, tokenId: number];

export interface VolumeQuery {
  grain: Grain;
  streamIds: readonly number[];
  tokenIds: readonly number[] | undefined;
  window: Window;
  by: { bridge: boolean; chain: boolean; token: boolean };
  after: VolumePlace | undefined;
  limit: number;
}

export interface VolumeRow extends BothWays {
  time: number;
  bridge: string;
  chain: string;
  tokenId: number;
  token: string | null;
  symbol: string | null;
  decimals: number | null;
}

/** Oldest first. Periods without a transfer are left out. */
export function findVolumes(sql: Sql, { grain, streamIds, tokenIds, window, by, after, limit }: VolumeQuery) {
  const isAfter = ([time, bridge, chain, tokenId]: VolumePlace) =>
    sql`(period, bridge, chain, token_id) > (to_timestamp(${time}), ${bridge}, ${chain}, ${tokenId}::int)`;
  return sql<VolumeRow[]>`
    select date_part('epoch', period) as time, bridge, g.chain, token_id, t.address as token, t.symbol, t.decimals,
      deposits, withdrawals
    from (
      select period, bridge, chain, token_id, ${bothWays(sql)}
      from (
        select period, ${by.bridge ? sql`bridge` : sql`''`} collate "C" as bridge,
          ${by.chain ? sql`chain` : sql`''`} collate "C" as chain, ${by.token ? sql`token_id` : sql`0`} as token_id,
          is_deposit, usd, transfers, unpriced, ${by.token ? sql`amount` : sql`null::numeric`} as amount
        from ${volumesBy(sql, grain)} left join bridges.streams s on s.id = stream_id
        where stream_id = any(${streamIds}::int[]) and transfers > 0
          and ${during(sql, "period", { from: Math.max(window.from, after?.[0] ?? 0), to: window.to })}
          ${andIf(sql, tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
      ) v
      where true ${andIf(sql, after, isAfter)}
      group by period, bridge, chain, token_id
      order by period, bridge, chain, token_id limit ${limit}
    ) g
    left join bridges.tokens t on t.id = token_id
    order by period, bridge, g.chain, token_id`;
}
