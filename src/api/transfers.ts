import type { Sql } from "../store/database.js";
import { findTransfers } from "../store/reads/find.js";
import { COUNTED, type TransferFilter, type TransferRow } from "../store/reads/transfers.js";
import type { Context } from "./context.js";
import { END_OF_TIME } from "./fields.js";
import { idsOf, type Stream } from "./snapshot.js";

export type Found = TransferRow & { stream: Stream };
export type Filter = Omit<TransferFilter, "streamIds"> & { streams: readonly Stream[] };

/** The newest transfers that match, each with its stream. */
export async function newestTransfers(sql: Sql, { streams, ...filter }: Filter, limit: number): Promise<Found[]> {
  const byId = new Map(streams.map((stream) => [stream.id, stream]));
  const rows = await findTransfers(sql, { ...filter, streamIds: idsOf(streams) }, limit);
  return rows.map((row) => Object.assign(row, { stream: byId.get(row.streamId) as Stream }));
}

const MOST_OF_A_TRANSACTION = 1000;

/** A mined transaction's transfers, reorged ones too. */
export async function transfersOfTransaction({ sql, snapshots }: Context, chain: string, txHash: string) {
  const streams = (await snapshots.current()).streams.filter((stream) => stream.chain === chain);
  const filter: Filter = { streams, txHash, window: { from: 0, to: END_OF_TIME }, statuses: [...COUNTED, "reorged"] };
  return newestTransfers(sql, filter, MOST_OF_A_TRANSACTION);
}
