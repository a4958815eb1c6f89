import { type StreamStatus, streamStatuses } from "../store/status.js";
import type { Context } from "./context.js";

/** The registered bridges' streams. */
export async function statusesOf({ sql, snapshots }: Context): Promise<StreamStatus[]> {
  const [{ streams }, statuses] = await Promise.all([snapshots.current(), streamStatuses(sql)]);
  const registered = new Set(streams.map(({ id }) => id));
  return statuses.filter(({ id }) => registered.has(id));
}
