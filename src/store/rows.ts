import type { Checkpoint } from "../model/checkpoints.js";
import type { Held, StoredPlace, StoredTransfer } from "../model/compare.js";
import type { Range } from "../model/ranges.js";
import { isUsdOnly } from "../model/value.js";
import { spellName } from "./codec.js";
import type { Sql } from "./database.js";

/** The statuses of the rows that are in the totals, and of those that are withheld from them, as SQL. */
export const COUNTED = "('confirming', 'finalized')";
export const WITHHELD = "('withheld', 'withheld-confirming')";

/** Whether the row `r` is withheld, in the words that lead to the index of rows that are not finalized. */
export const isWithheld = (sql: Sql) => sql`r.status <> 'finalized' and r.status in ${sql.unsafe(WITHHELD)}`;

/** Selects, as `r`, a stream's rows from one second to another, both included. */
export const inTimes = (sql: Sql, streamId: number, { from, to }: Range) =>
  sql`r.stream_id = ${streamId} and r.ts between to_timestamp(${from}) and to_timestamp(${to})`;

/** Whether the row `r` came from `import`, and not from a source. */
export const isImported = (sql: Sql) => sql`(r.ordinal < 0)`;

/** Selects, as `r`, a stream's rows in a range. The days lead to the index on time. */
export const inPositions = (sql: Sql, streamId: number, { from, to }: Range) => {
  const days = sql`from bridges.stream_days where stream_id = ${streamId} and first_position <= ${to} and last_position >= ${from}`;
  return sql`
    r.stream_id = ${streamId} and r.ts >= (select min(day) ${days}) and r.ts < (select max(day) + interval '1 day' ${days})
    and r.position between ${from} and ${to}`;
};

/** Of those, the ones that were read and are not reorged. */
export const inRange = (sql: Sql, streamId: number, range: Range) =>
  sql`${inPositions(sql, streamId, range)} and r.status <> 'reorged' and not ${isImported(sql)}`;

interface PlaceRow {
  id: string;
  position: number;
  fingerprint: string | null;
  time: number;
  txHash: Buffer;
  origin: number;
  ordinal: number;
}

interface TransferRow extends PlaceRow {
  isDeposit: boolean;
  token: string;
  amount: string;
  usdE8: string | null;
  txFrom: Buffer | null;
  txTo: Buffer | null;
  farChain: string | null;
  messageKey: Buffer | null;
  countsAs: number;
  isFinal: boolean;
}

const placeColumns = (sql: Sql) =>
  sql`r.id, r.position::float8, r.fingerprint, date_part('epoch', r.ts) as time, r.tx_hash, r.origin, r.ordinal`;

const spelled = (bytes: Buffer | null) => (bytes ? spellName(bytes) : undefined);

const placeOf = ({ id, position, fingerprint, time, txHash, origin, ordinal }: PlaceRow): StoredPlace => ({
  id,
  position,
  fingerprint: fingerprint === null ? undefined : BigInt(fingerprint),
  time,
  txHash: spellName(txHash),
  origin,
  ordinal,
});

export async function storedTransfers(sql: Sql, streamId: number, range: Range): Promise<StoredTransfer[]> {
  const rows = await sql<TransferRow[]>`
    select ${placeColumns(sql)}, r.is_deposit, t.address as token, r.amount, r.usd_e8, r.tx_from, r.tx_to, r.far_chain, r.message_key,
      r.counts_as, r.status in ('finalized', 'withheld') as is_final
    from bridges.transfer_rows r join bridges.tokens t on t.id = r.token_id
    where ${inRange(sql, streamId, range)}
    order by r.position, r.id`;
  return rows.map((row) =>
    Object.assign(placeOf(row), {
      isDeposit: row.isDeposit,
      token: row.token,
      amount: BigInt(row.amount),
      usd: isUsdOnly(row) ? BigInt(row.usdE8 ?? 0) : undefined,
      from: spelled(row.txFrom),
      to: spelled(row.txTo),
      farChain: row.farChain ?? undefined,
      messageKey: spelled(row.messageKey),
      countsAs: row.countsAs,
      isFinal: row.isFinal,
      value: row.usdE8 === null ? undefined : BigInt(row.usdE8),
    }),
  );
}

export async function storedQuarantine(sql: Sql, streamId: number, { from, to }: Range): Promise<StoredPlace[]> {
  const rows = await sql<PlaceRow[]>`
    select ${placeColumns(sql)} from bridges.quarantine r where stream_id = ${streamId} and position between ${from} and ${to}`;
  return rows.map(placeOf);
}

export async function heldIn(sql: Sql, streamId: number, range: Range): Promise<Held> {
  const [transfers, quarantined] = await Promise.all([
    storedTransfers(sql, streamId, range),
    storedQuarantine(sql, streamId, range),
  ]);
  return { transfers, quarantined };
}

/** The newest block in a range that holds rows, if any does. */
export async function newestBlock(sql: Sql, streamId: number, range: Range): Promise<Checkpoint[]> {
  const rows = await sql<{ position: number; fingerprint: string }[]>`
    select position::float8, fingerprint from bridges.transfer_rows r
    where ${inRange(sql, streamId, range)} and fingerprint is not null order by ts desc, r.position desc limit 1`;
  return rows.map(({ position, fingerprint }) => ({ position, fingerprint: BigInt(fingerprint) }));
}
