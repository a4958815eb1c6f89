import type { Range } from "../model/ranges.js";
import type { Database, Sql } from "./database.js";
import { isNamed } from "./reads/fragments.js";

interface KeptHeader {
  height: number;
  header: Buffer;
  wasFinal: boolean;
}

/** Changes the pushed chain in one transaction, and one push at a time. */
export async function withChain<T>(database: Database, change: (sql: Sql) => Promise<T>): Promise<T> {
  const { outcome } = await database.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtext('bridgeflow bitcoin'))`;
    return { outcome: await change(sql) };
  });
  return outcome;
}

export const keptHeaders = (sql: Sql, network: string, { from, to }: Range): Promise<KeptHeader[]> =>
  sql<KeptHeader[]>`
    select height, header, was_final from bridges.bitcoin_blocks
    where network = ${network} and height between ${from}::int8 and ${to}::int8 order by height`;

export async function keptEnd(sql: Sql, network: string, end: "first" | "last"): Promise<KeptHeader | undefined> {
  const [kept] = await sql<KeptHeader[]>`
    select height, header, was_final from bridges.bitcoin_blocks
    where network = ${network} order by height ${end === "first" ? sql`asc` : sql`desc`} limit 1`;
  return kept;
}

export async function keptBytes(sql: Sql, network: string, height: number, column: "raw" | "tx_hashes") {
  const [kept] = await sql<{ header: Buffer; bytes: Buffer | null }[]>`
    select header, ${sql(column)} as bytes from bridges.bitcoin_blocks where network = ${network} and height = ${height}::int8`;
  return kept;
}

/** A block that comes again is kept anew. */
export async function keepBlock(
  sql: Sql,
  network: string,
  block: { height: number; time: number; header: Buffer; txHashes: Buffer; raw: Buffer },
): Promise<void> {
  await sql`
    insert into bridges.bitcoin_blocks as b (network, height, ts, header, tx_hashes, raw)
    values (${network}, ${block.height}, to_timestamp(${block.time}), ${block.header}, ${block.txHashes}, ${block.raw})
    on conflict (network, height) do update
    set received_at = now(), tx_hashes = coalesce(b.tx_hashes, excluded.tx_hashes), raw = coalesce(b.raw, excluded.raw)`;
}

export async function dropFrom(sql: Sql, network: string, height: number): Promise<void> {
  await sql`delete from bridges.bitcoin_blocks where network = ${network} and height >= ${height}`;
}

export async function markFinal(sql: Sql, network: string, height: number): Promise<void> {
  await sql`update bridges.bitcoin_blocks set was_final = true where network = ${network} and height <= ${height} and not was_final`;
}

/** Drops the bodies of old blocks, except those that a stream still has to read or to settle. */
export async function forgetOld(sql: Sql, seconds: number): Promise<void> {
  await sql`
    update bridges.bitcoin_blocks b set raw = null, tx_hashes = case when exists (
      select from bridges.transfer_rows r join bridges.streams s on s.id = r.stream_id
      where s.chain = 'bitcoin' and r.ts = b.ts and r.position = b.height
    ) then tx_hashes end
    where raw is not null and was_final and received_at < now() - make_interval(secs => ${seconds}) and not exists (
      select from bridges.streams s
      where s.chain = 'bitcoin' and not s.settled @> b.height::int8
        and (s.seen @> b.height::int8 or s.following and b.height >= s.follow_from)
    )`;
}

/** The fingerprints of the blocks in which a transaction's transfers were found, by the transfers' ids. */
export async function fingerprintsOfTransfers(sql: Sql, txHash: string): Promise<Map<string, bigint>> {
  const rows = await sql<{ id: string; fingerprint: string }[]>`
    select id, fingerprint from bridges.transfer_rows where ${isNamed(sql, "tx_hash", txHash)} and fingerprint is not null`;
  return new Map(rows.map(({ id, fingerprint }) => [id, BigInt(fingerprint)]));
}
