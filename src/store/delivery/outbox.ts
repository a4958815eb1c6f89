import type { OutboxEvent } from "../../model/events.js";
import type { Sql } from "../database.js";

/** Rows to a statement, so that a backlog holds no lock for long. */
const AT_ONCE = 10_000;

/** Numbers the events that have committed, or the oldest of very many, and returns the last number. */
export async function sequence(sql: Sql): Promise<number> {
  const [{ last }] = await sql<[{ last: number }]>`select bridges.sequence_outbox(${AT_ONCE})::float8 as last`;
  return last;
}

/** The outbox holds the events after `pruned`, up to `last`. */
export interface Bounds {
  last: number;
  pruned: number;
  /** The time of the newest event that was pruned. */
  prunedTime: number | null;
}

/** The bounds, once all that has committed is numbered. */
export async function currentBounds(sql: Sql): Promise<Bounds> {
  for (let before = -Infinity, last; (last = await sequence(sql)) - before >= AT_ONCE;) before = last;
  const [bounds] = await sql<[Bounds]>`
    select last::float8, pruned::float8, date_part('epoch', pruned_time) as pruned_time from bridges.outbox_bounds`;
  return bounds;
}

const events = (sql: Sql) => sql`
  select o.seq::float8, event_id, type, transfer_id, worth::float8, data, earlier,
    to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as timestamp
  from bridges.outbox o`;

export const eventsBetween = (sql: Sql, after: number, last: number): Promise<OutboxEvent[]> =>
  sql<OutboxEvent[]>`${events(sql)} where o.seq > ${after} and o.seq <= ${last} order by o.seq`;

export const eventsNumbered = (sql: Sql, seqs: readonly number[]): Promise<OutboxEvent[]> =>
  sql<OutboxEvent[]>`${events(sql)} where o.seq = any(${seqs}::int8[]) order by o.seq`;

/** The cursor after which all events since `time` come. Undefined if there are none. */
export async function cursorBefore(sql: Sql, time: number): Promise<number | undefined> {
  const [{ cursor }] = await sql<[{ cursor: number | null }]>`
    select min(seq - 1)::float8 as cursor from bridges.outbox where at >= to_timestamp(${time})`;
  return cursor ?? undefined;
}

/** Deletes some of the events and attempts that are older than `seconds`. The events that stay have no gap. */
export async function prune(sql: Sql, seconds: number): Promise<void> {
  const limit = sql`now() - make_interval(secs => ${seconds})`;
  await sql`
    with oldest as (
      select seq, bool_and(at < ${limit}) over (order by seq) as is_old
      from (select seq, at from bridges.outbox where seq is not null order by seq limit ${AT_ONCE}) first
      where (select min(at) from bridges.outbox) < ${limit}
    ),
    gone as (delete from bridges.outbox where seq <= (select max(seq) from oldest where is_old) returning seq, at)
    update bridges.outbox_bounds set pruned = greatest(pruned, newest.seq), pruned_time = greatest(pruned_time, newest.at)
    from (select max(seq) as seq, max(at) as at from gone) newest where newest.seq is not null`;
  await sql`
    delete from bridges.attempts where ctid = any(array(
      select ctid from bridges.attempts where at < ${limit} order by at limit ${AT_ONCE} for update skip locked
    ))`;
}
