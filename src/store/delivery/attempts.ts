import { recordset, type Sql } from "../database.js";
import { andIf } from "../reads/fragments.js";

/** One request to an endpoint. */
export interface Attempt {
  /** ISO 8601. */
  time: string;
  eventId: string;
  type: string;
  durationMs: number;
  /** Null if there was no reply. */
  status: number | null;
  /** Null for a success. */
  error: string | null;
}

export async function recordAttempts(sql: Sql, subscriptionId: string, attempts: readonly Attempt[]): Promise<void> {
  if (attempts.length === 0) return;
  await sql`
    insert into bridges.attempts (subscription_id, at, event_id, type, duration_ms, status, error)
    select ${subscriptionId}, * from ${recordset(sql, attempts)}
      as a(time timestamptz, "eventId" uuid, type text, "durationMs" int, status int2, error text)`;
}

export interface AttemptQuery {
  limit: number;
  before?: string;
  failed?: boolean;
}

/** Newest first. */
export const attemptsOf = (
  sql: Sql,
  subscriptionId: string,
  { limit, before, failed }: AttemptQuery,
): Promise<(Attempt & { id: string })[]> => sql`
  select id, to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as time, event_id, type, duration_ms, status, error
  from bridges.attempts
  where subscription_id = ${subscriptionId}
    ${andIf(sql, before, (id) => sql`id < ${id}::int8`)}
    ${andIf(sql, failed, (wanted) => sql`(error is not null) = ${wanted}`)}
  order by id desc limit ${limit}`;
