import type { StreamKey } from "../../model/stream.js";
import type { Sql } from "../database.js";
import { andIf } from "./fragments.js";

export interface QuarantinedRow extends StreamKey {
  id: string;
  time: number;
  block: number | null;
  txHash: string;
  raw: unknown;
  error: string;
}

/** The last to be quarantined first. */
export const findQuarantined = (
  sql: Sql,
  streamIds: readonly number[],
  before: string | undefined,
  limit: number,
) => sql<QuarantinedRow[]>`
  select q.id, bridge, chain, date_part('epoch', ts) as time, case when unit = 'block' then position::float8 end as block,
    bridges.spell(tx_hash) as tx_hash, raw, q.error
  from bridges.quarantine q join bridges.streams s on s.id = stream_id
  where stream_id = any(${streamIds}::int[]) ${andIf(sql, before, (id) => sql`q.id < ${id}::int8`)}
  order by q.id desc limit ${limit}`;
