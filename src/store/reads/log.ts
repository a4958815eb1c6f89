import type { Sql } from "../database.js";
import { andIf } from "./fragments.js";

export const LOG_KINDS = ["action", "error"] as const;

export interface LogEntry {
  /** ISO 8601, to the microsecond. An error's is that of its last time. */
  time: string;
  kind: (typeof LOG_KINDS)[number];
  /** The action, or the kind of fault. */
  what: string;
  /** Null for a token. */
  bridge: string | null;
  chain: string;
  /** An action's range or token, or where an error happened and how often. */
  detail: string | null;
  by: string;
  /** Why it was done, or an error's message. */
  reason: string | null;
}

/** Where an entry stands in the log. Those of one moment are told apart by `key`. */
export type LogPlace = [time: string, key: string];

export interface LogQuery {
  kind?: LogEntry["kind"];
  /** Overrides of tokens on their chains are listed too. */
  bridges?: readonly string[];
  chains?: readonly string[];
  from?: number;
  before?: LogPlace;
  limit: number;
}

/** Newest first. */
export const readLog = (sql: Sql, { kind, bridges, chains, from, before, limit }: LogQuery) => sql<
  (LogEntry & { key: string })[]
>`
  select to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') as time, kind, what, bridge, chain, detail, by, reason, key
  from (
    select at, 'action' as kind, action as what, bridge, chain, detail, actor as by, reason, id::text as key
    from bridges.actions
    union all
    select at, 'error', kind, bridge, chain,
      nullif(concat_ws(', ', case when unit = 'block' then 'block ' || position end, case when times > 1 then
        times || ' times since ' || to_char(first_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"') end), ''),
      'a worker', message, md5(concat(stream_id, kind, message))
    from bridges.stream_errors join bridges.streams s on s.id = stream_id
  ) entries
  where true ${andIf(sql, kind, (wanted) => sql`kind = ${wanted}`)}
    ${andIf(
      sql,
      bridges,
      (names) => sql`bridge = any(${names}::text[])
        or bridge is null and chain in (select chain from bridges.streams where bridge = any(${names}::text[]))`,
    )}
    ${andIf(sql, chains, (keys) => sql`chain = any(${keys}::text[])`)}
    ${andIf(sql, from, (time) => sql`at >= to_timestamp(${time})`)}
    ${andIf(sql, before, ([time, key]) => sql`(at, key) < (${time}::text::timestamptz, ${key})`)}
  order by at desc, key desc limit ${limit}`;
