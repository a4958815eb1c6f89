import { recordset, type Sql } from "./database.js";
import { announceStalls } from "./delivery/announce.js";

export type IncidentKind =
  | "failing"
  | "stalled"
  | "backfill"
  | "old-head"
  | "quarantine"
  | "deep-reorg"
  | "prices"
  | "webhook"
  | "volume"
  | "frozen-finality";

export interface Trouble {
  kind: IncidentKind;
  /** The stream, chain or service that it is about. One incident of a kind is open for each. */
  subject: string;
  message: string;
}

/** A word to on-call about an incident. */
export interface Alert extends Trouble {
  id: string;
  /** What on-call is now being told. */
  told: "opened" | "closed";
}

const recordsOf = (sql: Sql, troubles: readonly Trouble[]) =>
  sql`${recordset(sql, troubles)} as t(kind text, subject text, message text)`;

export async function openIncidents(sql: Sql, troubles: readonly Trouble[]): Promise<void> {
  if (troubles.length === 0) return;
  await sql`
    with opened as (
      insert into bridges.incidents (kind, subject, message)
      select * from ${recordsOf(sql, troubles)}
      where not exists (select from bridges.incidents i where (i.kind, i.subject) = (t.kind, t.subject) and closed_at is null)
      order by kind, subject
      on conflict do nothing
      returning kind, subject
    )
    ${announceStalls(sql, sql`opened`)}`;
}

export const unresolvedIncidents = (sql: Sql): Promise<(Trouble & { id: string })[]> =>
  sql`select id, kind, subject, message from bridges.incidents where closed_at is null`;

export async function closeIncidents(sql: Sql, ids: readonly string[]): Promise<void> {
  if (ids.length > 0)
    await sql`update bridges.incidents set closed_at = now() where id = any(${ids}::int8[]) and closed_at is null`;
}

/** Claims the next thing to say of each incident, so that of several workers only one says it. */
export const claimAlerts = (sql: Sql): Promise<Alert[]> => sql`
  update bridges.incidents set told = case told when 'nothing' then 'opened' else 'closed' end
  where id in (
    select id from bridges.incidents where told = 'nothing' or told = 'opened' and closed_at is not null
    for no key update skip locked
  )
  returning id, kind, subject, message, told`;

/** Gives back alerts that could not be sent. */
export async function returnAlerts(sql: Sql, alerts: readonly Alert[]): Promise<void> {
  await sql`
    update bridges.incidents set told = case told when 'closed' then 'opened' else 'nothing' end
    where id = any(${alerts.map(({ id }) => id)}::int8[])`;
}
