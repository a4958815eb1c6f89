import { connect, type Database, type Sql } from "../database.js";

const STATEMENT_TIMEOUT_MS = 20_000;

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

const QUERY_CANCELED = "57014";

export const isTimeout = (error: unknown): boolean => codeOf(error) === QUERY_CANCELED;

/** Gives a search of many statements the time of one. The function throws once that is spent. */
export function timeLimit(): () => void {
  const deadline = performance.now() + STATEMENT_TIMEOUT_MS;
  return () => {
    if (performance.now() > deadline) throw Object.assign(new Error("out of time"), { code: QUERY_CANCELED });
  };
}

/** A socket's error, the driver's, or the server's classes of connection, login, resources and shutdown. */
export const isOutage = (error: unknown): boolean => /^(E(?!RR_)[A-Z]|CONNECT|08|28|53|57P)/.test(codeOf(error));
