import type { BackfillRequest, BackfillStatus, Outcome } from "../model/orders.js";
import { oneLine } from "../model/text.js";
import { jsonb, type Sql } from "./database.js";
import { andIf } from "./reads/fragments.js";

/** A backfill as PostgreSQL remembers it, also after Temporal has forgotten it. Times are Unix seconds. */
export interface BackfillRecord {
  number: number;
  workflowId: string;
  request: BackfillRequest;
  startedBy: string;
  startedAt: number;
  calls: number;
  endedAt: number | null;
  outcome: Outcome | null;
  status: BackfillStatus | null;
}

export interface BackfillFilter {
  number?: number;
  workflowId?: string;
  isOpen?: boolean;
  chain?: string;
  /** Those that read any of them. */
  bridges?: readonly string[];
  limit?: number;
}

export async function openBackfill(
  sql: Sql,
  workflowId: string,
  request: BackfillRequest,
  by: string,
  budget?: number,
) {
  const [{ number }] = await sql<[{ number: number }]>`
    insert into bridges.backfills (workflow_id, request, started_by, budget)
    values (${workflowId}, ${jsonb(sql, request)}, ${oneLine(by, 100)}, ${budget ?? null})
    returning number`;
  return number;
}

export async function dropBackfill(sql: Sql, number: number): Promise<void> {
  await sql`delete from bridges.backfills where number = ${number}`;
}

/** A workflow's own word, which comes with its status, stands over what was concluded from its absence. */
export async function endBackfill(sql: Sql, number: number, outcome: Outcome, status?: BackfillStatus): Promise<void> {
  await sql`
    update bridges.backfills set ended_at = now(), outcome = ${outcome}, status = ${jsonb(sql, status)}
    where number = ${number} and (ended_at is null or ${status !== undefined}::boolean)`;
}

/** Newest first. */
export function findBackfills(sql: Sql, filter: BackfillFilter): Promise<BackfillRecord[]> {
  const { number, workflowId, isOpen, chain, bridges, limit } = filter;
  return sql<BackfillRecord[]>`
    select number, workflow_id, request, started_by, calls::float8, outcome, status,
      floor(date_part('epoch', started_at)) as started_at, floor(date_part('epoch', ended_at)) as ended_at
    from bridges.backfills
    where true
      ${andIf(sql, number, (wanted) => sql`number = ${wanted}::int8`)}
      ${andIf(sql, workflowId, (id) => sql`workflow_id = ${id}`)}
      ${andIf(sql, isOpen, (wanted) => sql`(ended_at is null) = ${wanted}`)}
      ${andIf(sql, chain, (key) => sql`request->>'chain' = ${key}`)}
      ${bridges?.length ? sql`and request->'bridges' ?| ${[...bridges]}::text[]` : sql``}
    order by number desc
    limit ${limit ?? null}`;
}

/** Returns its budget. `error` begins or continues a failure, and null ends one. */
export async function noteAttempt(sql: Sql, number: number, calls: number, error?: string | null) {
  const since = error === null ? sql`null` : sql`coalesce(failing_since, now())`;
  const [row] = await sql<{ budget: number | null }[]>`
    update bridges.backfills set calls = calls + ${calls}, tried_at = now()
      ${error === undefined ? sql`` : sql`, error = ${error}, failing_since = ${since}`}
    where number = ${number}
    returning budget`;
  return row?.budget ?? undefined;
}

/** Those that have been failing for `seconds`, and are still being tried. */
export const failingBackfills = (sql: Sql, seconds: number) =>
  sql<(Pick<BackfillRecord, "number" | "request"> & { error: string })[]>`
    select number, request, error from bridges.backfills
    where ended_at is null and failing_since <= now() - make_interval(secs => ${seconds})
      and tried_at > now() - interval '5 minutes'`;

export async function openBudget(sql: Sql, calls: number): Promise<number> {
  const [{ id }] = await sql<[{ id: number }]>`insert into bridges.budgets (calls_left) values (${calls}) returning id`;
  return id;
}

export async function setBudget(sql: Sql, number: number, budget: number): Promise<void> {
  await sql`update bridges.backfills set budget = ${budget} where number = ${number}`;
}

/** For the head polls that may follow the last request, since those are never refused. */
const RESERVE = 4;

/** Takes calls out of a budget before they are made, and returns what is left. Undefined if it has too few. */
export async function drawOnBudget(sql: Sql, id: number, calls: number, mayOverdraw: boolean) {
  const [row] = await sql<{ callsLeft: number }[]>`
    update bridges.budgets set calls_left = calls_left - ${calls}
    where id = ${id} and (calls_left >= ${calls + RESERVE} or ${mayOverdraw}::boolean)
    returning calls_left::float8`;
  return row?.callsLeft;
}
