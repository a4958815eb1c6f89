import { pipeline } from "node:stream/promises";
import { fingerprintOf } from "../model/checkpoints.js";
import type { Transfer } from "../model/transfer.js";
import { roomFor, writeName } from "./codec.js";
import type { Sql } from "./database.js";

/** A transfer, with all that its row needs. */
export interface Row {
  transfer: Transfer;
  tokenId: number;
  /** In hundred-millionths of a dollar. */
  value: bigint | undefined;
}

const HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const POSTGRES_EPOCH = 946_684_800;
const FIELDS = 17;
/** Enough for all of a row but its names. */
const FIXED_ROOM = 240;
const [CONFIRMING, FINALIZED] = [Buffer.from("confirming"), Buffer.from("finalized")];

/** Writes fields in PostgreSQL's binary format: a length, then the bytes. */
class Fields {
  buffer: Buffer;
  #view: DataView;
  at = 0;

  constructor(size: number) {
    this.buffer = Buffer.allocUnsafeSlow(size);
    this.#view = new DataView(this.buffer.buffer);
  }

  reserve(bytes: number): void {
    if (this.at + bytes <= this.buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(2 * (this.at + bytes));
    this.buffer.copy(larger, 0, 0, this.at);
    [this.buffer, this.#view] = [larger, new DataView(larger.buffer)];
  }

  short(value: number): void {
    this.#view.setInt16(this.at, value);
    this.at += 2;
  }

  /** Starts a field, or writes a null when `bytes` is -1. Returns where its bytes go. */
  #open(bytes: number): number {
    this.#view.setInt32(this.at, bytes);
    const start = this.at + 4;
    this.at = start + Math.max(0, bytes);
    return start;
  }

  int4(value: number): void {
    this.#view.setInt32(this.#open(4), value);
  }

  int8(value: bigint | undefined): void {
    if (value === undefined) this.#open(-1);
    else this.#view.setBigInt64(this.#open(8), value);
  }

  boolean(value: boolean): void {
    this.buffer[this.#open(1)] = Number(value);
  }

  bytes(value: Buffer): void {
    this.buffer.set(value, this.#open(value.length));
  }

  /** A whole number that is not negative, in digits of base 10,000. */
  numeric(value: bigint): void {
    const text = value.toString();
    const count = Math.ceil(text.length / 4);
    this.at = this.#open(8 + 2 * count);
    this.short(count);
    this.short(count - 1);
    this.short(0);
    this.short(0);
    for (let i = 0, digit = 0; i < text.length; i++) {
      digit = digit * 10 + text.charCodeAt(i) - 48;
      if ((text.length - i) % 4 !== 1) continue;
      this.short(digit);
      digit = 0;
    }
  }

  name(value: string | undefined): void {
    this.#open(value === undefined ? -1 : writeName(this.buffer, this.at + 4, value) - this.at - 4);
  }

  text(value: string | undefined): void {
    this.#open(value === undefined ? -1 : this.buffer.write(value, this.at + 4));
  }
}

/** The rows as the body of a binary COPY. Those at or below `finalized` are final. With `ids`, each row takes its own. */
export function encodeRows(
  streamId: number,
  rows: readonly Row[],
  finalized: number,
  ids?: ReadonlyMap<Transfer, string>,
): Buffer {
  const fields = new Fields(HEADER.length + 300 * rows.length + 2);
  fields.at = HEADER.copy(fields.buffer);
  let block: Transfer | undefined;
  let [time, position, fingerprint]: (bigint | undefined)[] = [];
  for (const { transfer, tokenId, value } of rows) {
    const { txHash, from, to, messageKey, farChain } = transfer;
    if (
      transfer.position !== block?.position ||
      transfer.time !== block.time ||
      transfer.blockHash !== block.blockHash
    ) {
      block = transfer;
      time = BigInt(transfer.time - POSTGRES_EPOCH) * 1_000_000n;
      position = BigInt(transfer.position);
      fingerprint = transfer.blockHash === undefined ? undefined : fingerprintOf(transfer.blockHash);
    }
    fields.reserve(
      FIXED_ROOM + roomFor(txHash) + roomFor(from) + roomFor(to) + roomFor(messageKey) + roomFor(farChain),
    );
    fields.short(ids ? FIELDS + 1 : FIELDS);
    if (ids) fields.int8(BigInt(ids.get(transfer) as string));
    fields.int8(time);
    fields.int8(position);
    fields.int8(fingerprint);
    fields.int8(value);
    fields.int4(streamId);
    fields.int4(tokenId);
    fields.int4(transfer.origin);
    fields.int4(transfer.ordinal);
    fields.int4(transfer.countsAs);
    fields.bytes(transfer.position <= finalized ? FINALIZED : CONFIRMING);
    fields.boolean(transfer.isDeposit);
    fields.numeric(transfer.amount);
    fields.name(txHash);
    fields.name(from);
    fields.name(to);
    fields.name(messageKey);
    fields.text(farChain);
  }
  fields.reserve(2);
  fields.short(-1);
  return fields.buffer.subarray(0, fields.at);
}

/** In the order in which `encodeRows` writes them. */
export const COPIED_COLUMNS = `ts, position, fingerprint, usd_e8, stream_id, token_id, origin, ordinal, counts_as,
  status, is_deposit, amount, tx_hash, tx_from, tx_to, message_key, far_chain`;

export async function copyRows(sql: Sql, body: Buffer, { hasIds = false } = {}): Promise<void> {
  const columns = hasIds ? `id, ${COPIED_COLUMNS}` : COPIED_COLUMNS;
  const copy = sql`copy bridges.transfer_rows (${sql.unsafe(columns)}) from stdin (format binary)`;
  await pipeline([body], await copy.writable());
}
