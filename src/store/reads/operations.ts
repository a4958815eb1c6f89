import type { Sql } from "../database.js";

/** The lowest and highest block of each stream that has rows and blocks. */
export const rowBounds = (sql: Sql) => sql<{ bridge: string; chain: string; first: number; last: number }[]>`
  select bridge, chain, first_position::float8 as first, last_position::float8 as last
  from bridges.streams s,
    lateral (select first_position from bridges.stream_days where stream_id = s.id and first_position is not null order by day limit 1) oldest,
    lateral (select last_position from bridges.stream_days where stream_id = s.id and last_position is not null order by day desc limit 1) newest
  where unit = 'block'`;

export const topLogQueries = (sql: Sql, day: number, count: number) => sql<
  { bridge: string; chain: string; calls: number }[]
>`
  select bridge, chain, calls::float8 from bridges.rpc_usage
  where day = to_timestamp(${day}) and method = 'eth_getLogs'
  order by calls desc, bridge, chain limit ${count}`;

/** Of all days and workers. */
export const rpcTotals = (sql: Sql) => sql<{ chain: string; method: string; calls: number; errors: number }[]>`
  select chain, method, sum(calls)::float8 as calls, sum(errors)::float8 as errors
  from bridges.rpc_usage group by chain, method`;
