import type { Sql } from "../store/database.js";
import { findTransfers } from "../store/reads/find.js";
import { type TransferFilter, type TransferRow } from "../store/reads/transfers.js";
import { idsOf, type Stream } from "./snapshot.js";

export type Found = TransferRow & { stream: Stream };
export type Filter = Omit<TransferFilter, "streamIds"> & { streams: readonly Stream[] };

/** The newest transfers that match, each with its stream. */
export async function newestTransfers(sql: Sql, { streams, ...filter }: Filter, limit: number): Promise<Found[]> {
  const byId = new Map(streams.map((stream) => [stream.id, stream]));
  const rows = await findTransfers(sql, { ...filter, streamIds: idsOf(streams) }, limit);
  return rows.map((row) => Object.assign(row, { stream: byId.get(row.streamId) as Stream }));
}
