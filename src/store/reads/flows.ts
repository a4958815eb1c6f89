import type { Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment } from "./fragments.js";

export type Facet = "bridge" | "source" | "destination" | "token";

export interface RouteQuery {
  streamIds: readonly number[];
  tokenIds: readonly number[] | undefined;
  sources: readonly string[] | undefined;
  destinations: readonly string[] | undefined;
  /** At either end. */
  chains: readonly string[] | undefined;
  /** Of whole hours. */
  window: Window;
  by: readonly Facet[];
  offset: number;
  limit: number;
}

/** What is not grouped by is null. */
export interface RouteGroup {
  bridge: string | null;
  source: string | null;
  destination: string | null;
  token: { chain: string; address: string; symbol: string | null; decimals: number | null } | null;
}

/** Groups the routes' hours. A withdrawal stands in for its deposit where the bridge has never been read at the source. */
function grouped<Row>(sql: Sql, query: RouteQuery, parts: { sums: Fragment; rest: Fragment; order: Fragment }) {
  const facet = (name: Facet, column: string = name) => (query.by.includes(name) ? sql(column) : sql`null`);
  const among = (column: string) => (chains: readonly string[]) => sql`${sql(column)} = any(${chains}::text[])`;
  return sql<(RouteGroup & Row)[]>`
    select g.*, (
      select json_build_object('chain', chain, 'address', address, 'symbol', symbol, 'decimals', decimals)
      from bridges.tokens where id = token_id
    ) as token
    from (
      select ${facet("bridge")}::text as bridge, ${facet("source")}::text as source,
        ${facet("destination")}::text as destination, ${facet("token", "token_id")}::int as token_id, ${parts.sums}
      from (
        select r.*, s.bridge, case when is_deposit then s.chain else far_chain end as source,
          case when is_deposit then far_chain else s.chain end as destination
        from bridges.hourly_routes r join bridges.streams s on s.id = stream_id
        where stream_id = any(${query.streamIds}::int[]) and ${during(sql, "period", query.window)}
          and (is_deposit or (s.bridge, far_chain) not in (select bridge, chain from bridges.streams where covered <> '{}'))
          ${andIf(sql, query.tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
      ) r ${parts.rest}
      where true ${andIf(sql, query.sources, among("source"))} ${andIf(sql, query.destinations, among("destination"))}
        ${andIf(sql, query.chains, (chains) => sql`${among("source")(chains)} or ${among("destination")(chains)}`)}
      group by 1, 2, 3, 4 order by ${parts.order} desc, 1, 2, 3, 4 offset ${query.offset} limit ${query.limit}
    ) g`;
}

/** Largest first. */
export const routeFlows = (sql: Sql, query: RouteQuery) =>
  grouped<{ usd: string; amount: string; transfers: number; unpriced: number; delivered: number }>(sql, query, {
    sums: sql`trim_scale(sum(usd)) as usd, sum(amount) as amount, sum(transfers)::float8 as transfers,
      sum(unpriced)::float8 as unpriced, sum(cardinality(seconds))::float8 as delivered`,
    rest: sql``,
    order: sql`sum(usd)`,
  });

/** Busiest first. A percentile is a time that some transfer took, and never lies between two. */
export const deliveryTimes = (sql: Sql, query: RouteQuery) =>
  grouped<{ delivered: number; percentiles: [median: number, p95: number] }>(sql, query, {
    sums: sql`count(*)::float8 as delivered,
      to_json(percentile_disc(array[0.5, 0.95]) within group (order by took)) as percentiles`,
    rest: sql`cross join unnest(seconds) took`,
    order: sql`count(*)`,
  });
