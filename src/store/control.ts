import type { StreamKey } from "../model/stream.js";
import { type Actor, logging, signed } from "./actions.js";
import type { Sql } from "./database.js";
import { among, ensureStreams } from "./streams.js";

export type Pause = Actor;

/** Pauses streams, or has `resumer` resume them when `pause` is undefined. Returns those that were not so already. */
export async function setPause(
  sql: Sql,
  keys: readonly StreamKey[],
  pause: Pause | undefined,
  resumer: Actor = { by: "Temporal signal" },
): Promise<StreamKey[]> {
  if (pause) await ensureStreams(sql, keys);
  const stored = pause && signed(pause);
  return sql<StreamKey[]>`
    with changed as (
      update bridges.streams set
        paused_at = case when ${pause !== undefined}::boolean then now() end,
        paused_by = ${stored?.actor ?? null},
        pause_reason = ${stored?.reason ?? null},
        polled_at = case when following then now() end,
        advanced_at = now()
      where ${among(sql, keys)} and (paused_at is null) = ${pause !== undefined}
      returning bridge, chain
    ),
    logged as (${logging(sql, { ...(pause ?? resumer), action: pause ? "pause" : "resume" }, sql`changed`)})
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
    update bridges.streams set following = ${following}, polled_at = now(), advanced_at = now()
    where ${among(sql, keys)} and following <> ${following}`;
}

/** The first time, it also fixes where news begins: above `head`, and above all that was stored unannounced. */
export async function setFollowFrom(sql: Sql, id: number, position: number, head: number): Promise<void> {
  await sql`
    update bridges.streams set follow_from = ${position}, following = true,
      news_from = coalesce(news_from, greatest(${head + 1}::int8, upper(seen)))
    where id = ${id}`;
}

export const followedStreams = (sql: Sql): Promise<StreamKey[]> =>
  sql<StreamKey[]>`select bridge, chain from bridges.streams where following order by id`;
