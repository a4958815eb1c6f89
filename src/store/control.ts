import type { StreamKey } from "../model/stream.js";
import { type Actor, logging, signed } from "./actions.js";
import type { Sql } from "./database.js";
import { among, ensureStreams } from "./streams.js";

/** Pauses or resumes streams. Returns those that were not so already. */
export async function setPaused(
  sql: Sql,
  keys: readonly StreamKey[],
  isPaused: boolean,
  by: Actor,
): Promise<StreamKey[]> {
  if (isPaused) await ensureStreams(sql, keys);
  const stored = isPaused ? signed(by) : undefined;
  return sql<StreamKey[]>`
    with changed as (
      update bridges.streams set
        paused_at = case when ${isPaused}::boolean then now() end,
        paused_by = ${stored?.actor ?? null},
        pause_reason = ${stored?.reason ?? null},
        polled_at = case when following then now() end,
        advanced_at = now()
      where ${among(sql, keys)} and (paused_at is null) = ${isPaused}
      returning bridge, chain
    ),
    logged as (${logging(sql, { ...by, action: isPaused ? "pause" : "resume" }, sql`changed`)})
    table changed`;
}

export async function pausedStreamIds(sql: Sql): Promise<Set<number>> {
  const rows = await sql<{ id: number }[]>`select id from bridges.streams where paused_at is not null`;
  return new Set(rows.map(({ id }) => id));
}

/** Postgres remembers what is followed, so that following outlives Temporal's own state. */
export async function setFollowing(sql: Sql, keys: readonly StreamKey[], following: boolean): Promise<void> {
  await ensureStreams(sql, keys);
  await sql`
    update bridges.streams set following = ${following}, stopped_at = null, polled_at = now(), advanced_at = now()
    where ${among(sql, keys)} and following <> ${following}`;
}

/** The first time, it also fixes where news begins: above `head`, and above all that was stored unannounced. */
export async function setFollowFrom(sql: Sql, id: number, position: number, head: number): Promise<void> {
  await sql`
    update bridges.streams set follow_from = ${position}, following = stopped_at is null,
      news_from = coalesce(news_from, greatest(${head + 1}::int8, upper(seen)))
    where id = ${id}`;
}

export const followedStreams = (sql: Sql): Promise<StreamKey[]> =>
  sql<StreamKey[]>`select bridge, chain from bridges.streams where following order by id`;

/** Returns the streams that were not stopped already. */
export async function stopStreams(sql: Sql, keys: readonly StreamKey[], by: Actor): Promise<StreamKey[]> {
  await ensureStreams(sql, keys);
  return sql<StreamKey[]>`
    with changed as (
      update bridges.streams set stopped_at = now(), following = false, failing_since = null
      where ${among(sql, keys)} and stopped_at is null
      returning bridge, chain
    ),
    logged as (${logging(sql, { ...by, action: "stop" }, sql`changed`)})
    table changed`;
}

export const stoppedStreams = (sql: Sql): Promise<StreamKey[]> =>
  sql<StreamKey[]>`select bridge, chain from bridges.streams where stopped_at is not null`;

/** Where only a backfill was failing, nothing is once it has been called off. */
export async function forgetFailures(sql: Sql, keys: readonly StreamKey[]): Promise<void> {
  await sql`update bridges.streams set failing_since = null where ${among(sql, keys)} and not following`;
}
