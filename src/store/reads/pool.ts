import { connect, type Database, type Sql } from "../database.js";

export const STATEMENT_TIMEOUT_MS = 20_000;

/** The API's own connections, so that readers and writers never queue behind each other. */
export function connectReader(url: string, connections: number): Database {
  // The best plan for a stream of ten rows is the worst for one of ten million, so none is reused.
  const planned = `${url}${url.includes("?") ? "&" : "?"}plan_cache_mode=force_custom_plan`;
  return connect(planned, { connections, statementTimeoutMs: STATEMENT_TIMEOUT_MS });
}

export async function ping(sql: Sql): Promise<void> {
  await sql`select from bridges.streams limit 1`;
}

const codeOf = (error: unknown) => String((error as { code?: unknown } | undefined)?.code);

export const isTimeout = (error: unknown): boolean => codeOf(error) === "57014";

/** A socket's error, the driver's, or the server's classes of connection, login, resources and shutdown. */
export const isOutage = (error: unknown): boolean => /^(E(?!RR_)[A-Z]|CONNECT|08|28|53|57P)/.test(codeOf(error));
