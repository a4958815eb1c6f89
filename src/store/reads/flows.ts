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

interface Parts {
  /** Joined to each of the routes' hours. */
  rest?: Fragment;
  sums: Fragment;
  order: Fragment;
  /** What is given of the sums, worked out only for the page's groups. */
  figures: Fragment;
}

/** Groups the routes' hours. A withdrawal stands in for its deposit where the bridge has never been read at the source. */
function grouped<Row>(sql: Sql, query: RouteQuery, parts: Parts) {
  const facet = (name: Facet, column: string = name) => (query.by.includes(name) ? sql(column) : sql`null`);
  const among = (column: string) => (chains: readonly string[]) => sql`${sql(column)} = any(${chains}::text[])`;
  return sql<(RouteGroup & Row)[]>`
    select bridge, source, destination, ${parts.figures}, (
      select json_build_object('chain', chain, 'address', address, 'symbol', symbol, 'decimals', decimals)
      from bridges.tokens where id = token_id
    ) as token
    from (
      select ${facet("token", "token_id")}::int as token_id, ${facet("bridge")}::text collate "C" as bridge,
        ${facet("source")}::text collate "C" as source, ${facet("destination")}::text collate "C" as destination,
        ${parts.sums}
      from (
        select r.*, s.bridge, case when is_deposit then s.chain else far_chain end as source,
          case when is_deposit then far_chain else s.chain end as destination
        from bridges.hourly_routes r join bridges.streams s on s.id = stream_id
        where stream_id = any(${query.streamIds}::int[]) and ${during(sql, "period", query.window)}
          and (is_deposit or (s.bridge, far_chain) not in (select bridge, chain from bridges.streams where covered <> '{}'))
          ${andIf(sql, query.tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
      ) r ${parts.rest ?? sql``}
      where true ${andIf(sql, query.sources, among("source"))} ${andIf(sql, query.destinations, among("destination"))}
        ${andIf(sql, query.chains, (chains) => sql`${among("source")(chains)} or ${among("destination")(chains)}`)}
      group by 1, 2, 3, 4 order by ${parts.order} desc, 2, 3, 4, 1 offset ${query.offset} limit ${query.limit}
    ) g`;
}

/** Largest first. */
export const routeFlows = (sql: Sql, query: RouteQuery) =>
  grouped<{ usd: string; amount: string; transfers: number; unpriced: number; delivered: number }>(sql, query, {
    sums: sql`trim_scale(sum(usd)) as usd, sum(amount) as amount, sum(transfers)::float8 as transfers,
      sum(unpriced)::float8 as unpriced, sum(cardinality(seconds))::float8 as delivered`,
    order: sql`sum(usd)`,
    figures: sql`usd, amount, transfers, unpriced, delivered`,
  });

/** Busiest first. A percentile is a time that some transfer took, and never lies between two. */
export const deliveryTimes = (sql: Sql, query: RouteQuery) =>
  grouped<{ delivered: number; percentiles: [median: number, p95: number] }>(sql, query, {
    rest: sql`cross join unnest(seconds) took`,
    sums: sql`array_agg(took) as times`,
    order: sql`count(*)`,
    figures: sql`cardinality(times) as delivered, (
      select to_json(percentile_disc(array[0.5, 0.95]) within group (order by took)) from unnest(times) took
    ) as percentiles`,
  });
