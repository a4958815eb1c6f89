import type { StreamKey } from "../model/stream.js";
import type { Sql } from "./database.js";
import { among, ensureStreams } from "./streams.js";

/** Returns the streams that were not stopped already. */
export async function stopStreams(sql: Sql, keys: readonly StreamKey[]): Promise<StreamKey[]> {
  await ensureStreams(sql, keys);
  return sql<StreamKey[]>`
    update bridges.streams set stopped_at = now(), following = false, failing_since = null
    where ${among(sql, keys)} and stopped_at is null
    returning bridge, chain`;
}

export const stoppedStreams = (sql: Sql): Promise<StreamKey[]> =>
  sql<StreamKey[]>`select bridge, chain from bridges.streams where stopped_at is not null`;
