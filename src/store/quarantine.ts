// Events that their adapter could not map. All here needs the stream's lock.
import { fingerprintOf } from "../model/checkpoints.js";
import type { StoredPlace } from "../model/compare.js";
import { oneLine, storable } from "../model/text.js";
import type { Quarantined } from "../model/transfer.js";
import { packName } from "./codec.js";
import { recordset, type Sql } from "./database.js";
import { bumpVersion } from "./totals.js";

const plain = (_key: string, value: unknown) =>
  typeof value === "bigint" || typeof value === "string" ? storable(String(value)) : value;

export async function quarantine(sql: Sql, streamId: number, events: readonly Quarantined[]): Promise<void> {
  if (events.length === 0) return;
  const records = events.map(({ position, blockHash, time, txHash, origin, ordinal, raw, error }) => ({
    ...{ position, time, origin, ordinal },
    fingerprint: blockHash && String(fingerprintOf(blockHash)),
    tx: packName(txHash).toString("hex"),
    raw: JSON.stringify(raw ?? null, plain),
    error: oneLine(error),
  }));
  await sql`
    insert into bridges.quarantine (stream_id, position, fingerprint, ts, tx_hash, origin, ordinal, raw, error)
    select ${streamId}::int, position, fingerprint, to_timestamp(time), decode(tx, 'hex'), origin, ordinal, raw::jsonb, error
    from ${recordset(sql, records)}
      as q(position int8, fingerprint int8, time float8, tx text, origin int, ordinal int, raw text, error text)`;
  await bumpVersion(sql, streamId);
}

export async function unquarantine(sql: Sql, streamId: number, events: readonly StoredPlace[]): Promise<void> {
  if (events.length === 0) return;
  await sql`delete from bridges.quarantine where id = any(${events.map(({ id }) => id)}::int8[])`;
  await bumpVersion(sql, streamId);
}
