// Series by day, week or month. A metric is one entry of `DEFINITIONS`.
import type { StreamKey } from "../../model/stream.js";
import type { Window } from "../../model/time.js";
import { MESSAGE } from "../../model/transfer.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment } from "./fragments.js";
import { COUNTED } from "./transfers.js";

export const INTERVALS = ["day", "week", "month"] as const;
export const AGGREGATES = ["sum", "average"] as const;
export const DIMENSIONS = ["bridge", "chain", "source", "destination"] as const;

export type Interval = (typeof INTERVALS)[number];
export type Dimension = (typeof DIMENSIONS)[number];

export interface SeriesQuery {
  streamIds: readonly number[];
  /** Every stream that an adapter has, started or not. */
  known: readonly StreamKey[];
  /** Whole days. */
  window: Window;
  interval: Interval;
  aggregate: (typeof AGGREGATES)[number];
  by: readonly Dimension[];
  only: { source?: readonly string[]; destination?: readonly string[] };
  after: SeriesPlace | undefined;
  limit: number;
}

export type SeriesPlace = readonly [time: number, bridge: string, chain: string, source: string, destination: string];

/** Rows that have a `day`, a `bridge` and a `chain`. */
type Facts = (sql: Sql, query: SeriesQuery) => Fragment;

const scope = (sql: Sql, table: string, day: string, { streamIds, window }: SeriesQuery) =>
  sql`${sql(table)} d join bridges.streams s on s.id = d.stream_id
    and d.stream_id = any(${streamIds}::int[]) and ${during(sql, day, window)}`;

const rowsOfDay = (sql: Sql, day: string) => sql`
  bridges.transfer_rows r where r.stream_id = d.stream_id and ts >= ${sql(day)} and ts < ${sql(day)} + interval '24 hours'
    and status = any(${COUNTED}::text[]::bridges.status[])`;

const volumes: Facts = (sql, query) => sql`
  select period as day, bridge, chain, is_deposit, transfers, usd
  from ${scope(sql, "bridges.daily_volumes", "period", query)}`;

/** From the daily rollup where it is current, and else from rows. */
const users: Facts = (sql, query) => sql`
  select d.day, bridge, chain, address from ${scope(sql, "bridges.stream_days", "d.day", query)}, lateral (
    select address from bridges.daily_addresses a where not d.changed and (a.day, a.stream_id) = (d.day, d.stream_id)
    union all
    select case when is_deposit then tx_from else tx_to end from ${rowsOfDay(sql, "d.day")} and d.changed
  ) moved`;

/** Each message once: where it was sent or, if the bridge is not read there, where it arrived. */
const messages: Facts = (sql, query) => sql`
  select period as day, bridge, s.chain, message_key,
    case when d.is_deposit then s.chain else far_chain end as source,
    case when d.is_deposit then far_chain else s.chain end as destination
  from ${scope(sql, "bridges.daily_volumes", "period", query)}
  join bridges.tokens t on t.id = d.token_id and t.address = ${MESSAGE}, lateral (
    select far_chain, message_key from ${rowsOfDay(sql, "period")} and (r.token_id, r.is_deposit) = (d.token_id, d.is_deposit)
  ) legs
  where d.is_deposit or concat(bridge, ' ', far_chain) not in (
    select unnest(${query.known.map(({ bridge, chain }) => `${bridge} ${chain}`)}::text[])
  )`;

interface Metric {
  description: string;
  facts: Facts;
  /** One day's figure, over a group of facts. */
  daily: (sql: Sql) => Fragment;
  /** How days make a week or a month, unless the caller says otherwise. */
  aggregate: SeriesQuery["aggregate"];
  /** Its facts also have a `source` and a `destination`. */
  hasEnds?: boolean;
}

const summed = (description: string, daily: Metric["daily"]): Metric => ({
  description,
  facts: volumes,
  daily,
  aggregate: "sum",
});

const DEFINITIONS = {
  transfers: summed("Deposits and withdrawals", (sql) => sql`sum(transfers)`),
  deposits: summed("Deposits", (sql) => sql`sum(transfers) filter (where is_deposit)`),
  withdrawals: summed("Withdrawals", (sql) => sql`sum(transfers) filter (where not is_deposit)`),
  usd: summed("The value of deposits and withdrawals", (sql) => sql`sum(usd)`),
  net_usd: summed("Withdrawals' value less deposits'", (sql) => sql`sum(case when is_deposit then -usd else usd end)`),
  active_addresses: {
    description: "Distinct senders of deposits and recipients of withdrawals in a day",
    facts: users,
    daily: (sql) => sql`count(distinct address)`,
    aggregate: "average",
  },
  messages: {
    description: "Messages that carry no value, each counted once",
    facts: messages,
    daily: (sql) => sql`count(distinct message_key)`,
    aggregate: "sum",
    hasEnds: true,
  },
} satisfies Record<string, Metric>;

export type MetricName = keyof typeof DEFINITIONS;
export const METRICS: Readonly<Record<MetricName, Metric>> = DEFINITIONS;

export interface Point extends Record<Dimension, string> {
  time: number;
  /** The period's days that lie in the window. */
  days: number;
  value: string;
}

/** Oldest first. What is not grouped by is "". In an average, a day without facts counts as zero. */
export function findSeries(sql: Sql, name: MetricName, query: SeriesQuery): Promise<Point[]> {
  const { facts, daily } = METRICS[name];
  const { window, interval, aggregate, by, only, after, limit } = query;
  const column = (dimension: Dimension) =>
    sql`${by.includes(dimension) ? sql`coalesce(${sql(dimension)}, '')` : sql`''`} collate "C" as ${sql(dimension)}`;
  const isAfter = ([time, bridge, chain, source, destination]: SeriesPlace) =>
    sql`(period, bridge, chain, source, destination) > (to_timestamp(${time}), ${bridge}, ${chain}, ${source}, ${destination})`;
  const end = sql`least(period + ${`1 ${interval}`}::text::interval, to_timestamp(${window.to}))`;
  return sql<Point[]>`
    select date_part('epoch', period) as time, bridge, chain, source, destination, days,
      trim_scale(round(total / ${aggregate === "average" ? sql`days` : sql`1`}, 8)) as value
    from (
      select date_trunc(${interval}, day) as period, bridge, chain, source, destination, sum(figure)::numeric as total
      from (
        select day, ${column("bridge")}, ${column("chain")}, ${column("source")}, ${column("destination")},
          coalesce(${daily(sql)}, 0) as figure
        from (${facts(sql, query)}) facts
        where true ${andIf(sql, only.source, (chains) => sql`source = any(${chains}::text[])`)}
          ${andIf(sql, only.destination, (chains) => sql`destination = any(${chains}::text[])`)}
        group by 1, 2, 3, 4, 5
      ) by_day
      group by 1, 2, 3, 4, 5
    ) by_period, lateral (select greatest(1, ${end}::date - period::date) as days) length
    where true ${andIf(sql, after, isAfter)}
    order by period, bridge, chain, source, destination limit ${limit}`;
}
