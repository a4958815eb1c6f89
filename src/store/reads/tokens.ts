import type { Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { andIf, during, spellingsOf } from "./fragments.js";
import { type BothWays, bothWays } from "./volumes.js";

export interface TokenRow {
  id: number;
  chain: string;
  address: string;
  symbol: string | null;
  decimals: number | null;
}

/** The tokens that have one of these as their address or symbol, in any case. */
export const tokensNamed = (sql: Sql, names: readonly string[]) => sql<TokenRow[]>`
  select id, chain, address, symbol, decimals from bridges.tokens
  where lower(address) = any(${names.flatMap(spellingsOf)}::text[])
    or lower(symbol) = any(array(select lower(unnest(${names}::text[]))))`;

/** By address, or by the start of the symbol. Those with a price come first, as imitations have none. */
export const searchTokens = (sql: Sql, text: string, limit: number) => sql<TokenRow[]>`
  select id, chain, address, symbol, decimals from bridges.tokens t
  where lower(address) = any(${spellingsOf(text)}::text[]) or starts_with(lower(symbol), lower(${text}))
  order by (select true from bridges.prices where token_id = t.id and price is not null limit 1) nulls last,
    length(symbol), id
  limit ${limit}`;

export interface TokenQuery {
  streamIds: readonly number[];
  tokenIds: readonly number[] | undefined;
  /** Of whole days. */
  window: Window;
  /** Only tokens that have unpriced transfers, or only those that have none. */
  hasUnpriced: boolean | undefined;
  after: readonly [usd: string, id: number] | undefined;
  limit: number;
}

export interface TokenTotals extends TokenRow, BothWays {
  priceKey: string;
  usd: string;
  price: string | null;
  priceHour: number | null;
}

/** The tokens that moved in the window, by their USD volume, largest first. */
export const findTokens = (sql: Sql, { streamIds, tokenIds, window, hasUnpriced, after, limit }: TokenQuery) => sql<
  TokenTotals[]
>`
  select t.id, chain, address, symbol, decimals, price_key, usd, deposits, withdrawals,
    latest.price::numeric as price, date_part('epoch', latest.hour) as price_hour
  from (
    select token_id, sum(usd) as usd, ${bothWays(sql)}
    from bridges.daily_volumes
    where stream_id = any(${streamIds}::int[]) and ${during(sql, "period", window)}
      ${andIf(sql, tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
    group by token_id
    having sum(transfers) > 0
      ${andIf(sql, hasUnpriced, (wanted) => sql`(sum(unpriced) > 0) = ${wanted}`)}
      ${andIf(sql, after, ([usd, id]) => sql`(sum(usd), token_id) < (${usd}::numeric, ${id}::int)`)}
    order by sum(usd) desc, token_id desc limit ${limit}
  ) v
  join bridges.tokens t on t.id = v.token_id
  left join lateral (
    select price, hour from bridges.prices
    where token_id = t.id and revision = t.revision and price is not null order by hour desc limit 1
  ) latest on true
  order by usd desc, t.id desc`;
