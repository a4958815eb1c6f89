import postgres from "postgres";

/** A pool, or a transaction on one. */
export type Sql = postgres.Sql | postgres.TransactionSql;
export type Database = postgres.Sql;

interface PoolOptions {
  connections?: number;
  statementTimeoutMs?: number;
}

/** Columns arrive in camel case, and `int8` and `numeric` as strings. */
export function connect(url: string, { connections = 10, statementTimeoutMs = 0 }: PoolOptions = {}): Database {
  return postgres(url, {
    max: connections,
    connect_timeout: 5,
    // By default reconnects back off to 20 s, which would be most of the time that a recovery takes.
    backoff: () => 0.25,
    onnotice: () => undefined,
    transform: { column: { from: postgres.toCamel }, undefined: null },
    connection: {
      application_name: "bridgeflow",
      TimeZone: "UTC",
      jit: "off",
      statement_timeout: statementTimeoutMs,
      // A frozen worker must not keep its stream's lock.
      idle_in_transaction_session_timeout: 60_000,
    },
  });
}

/** A value as one `jsonb` parameter. Undefined is null. */
export const jsonb = (sql: Sql, value: unknown) =>
  sql`${value === undefined ? null : JSON.stringify(value)}::text::jsonb`;

/** Objects as a table, in one parameter. Follow it with `as name(column type, …)`. */
export const recordset = (sql: Sql, records: readonly object[]) =>
  sql`json_to_recordset(${JSON.stringify(records)}::text::json)`;
