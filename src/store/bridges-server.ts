// Reads a bridges-server's database.
import { InputError } from "../model/fault.js";
import type { Range } from "../model/ranges.js";
import type { Window } from "../model/time.js";
import { explain, guardUrl, siteOf } from "../runtime/secrets.js";
import { connect, type Database, type Sql } from "./database.js";
import { andIf, during } from "./reads/fragments.js";

export type OldTable = "transactions" | "hourly_aggregated";

/** One bridge on one chain, as it is spelled there. */
export interface OldConfig {
  id: string;
  bridgeName: string;
  chain: string;
}

export interface OldRecord {
  id: number;
  bridgeId: string;
  time: number;
}

export interface OldTransaction extends OldRecord {
  chain: string | null;
  txHash: string | null;
  txBlock: number | null;
  txFrom: string | null;
  txTo: string | null;
  token: string | null;
  amount: string | null;
  isDeposit: boolean;
  isUsdVolume: boolean | null;
  txsCountedAs: number | null;
  originChain: string | null;
}

export interface OldHour extends OldRecord {
  depositedUsd: string | null;
  withdrawnUsd: string | null;
  depositTxs: number | null;
  withdrawalTxs: number | null;
}

export interface OldScope {
  configIds?: readonly string[];
  window?: Window;
}

const COLUMNS = {
  config: "id bridge_name chain",
  transactions: `id bridge_id chain tx_hash ts tx_block tx_from tx_to token amount is_deposit is_usd_volume
    txs_counted_as origin_chain`,
  hourly_aggregated: "id bridge_id ts total_deposited_usd total_withdrawn_usd total_deposit_txs total_withdrawal_txs",
};

const among = (sql: Sql, ids: readonly number[]) => sql`id = any(${`{${ids.join()}}`}::text::int8[])`;
const recordColumns = (sql: Sql) => sql`id::float8, bridge_id, floor(date_part('epoch', ts)) as time`;

function checkUrl(url: string): void {
  const parts = /^postgres(ql)?:\/\//.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped "/", "?" or "#" ends the password early, and its start would pass for the host.
  if (!parts?.hostname || /@/.test(parts.pathname + parts.search + parts.hash) || /%(?![\da-f]{2})/i.test(url)) {
    throw new InputError(
      "Give bridges-server's database as a URL such as postgres://user:password@host/db, with signs in the password percent-encoded.",
    );
  }
}

export class OldDatabase {
  private constructor(private readonly database: Database) {}

  static async open(typed: string): Promise<OldDatabase> {
    const url = typed.trim();
    checkUrl(url);
    guardUrl(url);
    const old = new OldDatabase(connect(url, { connections: 2 }));
    try {
      await old.#check(`The database at ${siteOf(url)}`);
      return old;
    } catch (error) {
      await old.close();
      if (error instanceof InputError) throw error;
      throw new InputError(`PostgreSQL at ${siteOf(url)} cannot be used (${explain(error)}). Correct the URL.`);
    }
  }

  close(): Promise<void> {
    return this.database.end({ timeout: 1 });
  }

  /** Each question has a transaction of its own, so that a long import holds back no vacuum. */
  #read<T extends object>(query: (sql: Sql) => PromiseLike<T[]>): Promise<T[]> {
    return this.database.begin("read only", async (sql) => query(sql));
  }

  async #check(it: string): Promise<void> {
    const found = await this.#read(
      (sql) => sql<{ name: string; isReadable: boolean }[]>`
        select relname || '.' || attname as name,
          has_schema_privilege(n.oid, 'usage') and has_column_privilege(c.oid, attnum, 'select') as is_readable
        from pg_namespace n join pg_class c on relnamespace = n.oid join pg_attribute on attrelid = c.oid
        where nspname = 'bridges' and relname = any(${[...Object.keys(COLUMNS), "transfer_rows"]}::text[])
          and not attisdropped`,
    );
    const isReadable = new Map(found.map(({ name, isReadable }) => [name, isReadable]));
    const next = "Give the URL that bridges-server has as its DB_URL.";
    if (isReadable.has("transfer_rows.id")) throw new InputError(`${it} is bridgeflow's own. ${next}`);
    for (const [table, columns] of Object.entries(COLUMNS)) {
      for (const name of columns.split(/\s+/).map((column) => `${table}.${column}`)) {
        if (!isReadable.has(name))
          throw new InputError(`${it} is not a bridges-server's: it has no bridges.${name}. ${next}`);
        if (!isReadable.get(name)) {
          throw new InputError(
            `${it} does not let this user read bridges.${table}. Grant it USAGE on the schema and SELECT on the table.`,
          );
        }
      }
    }
  }

  configs(): Promise<OldConfig[]> {
    return this.#read((sql) => sql<OldConfig[]>`select id, bridge_name, chain from bridges.config`);
  }

  /** The lowest and the highest id, which may be negative. Undefined for an empty table. */
  async idBounds(table: OldTable): Promise<Range | undefined> {
    const [bounds] = await this.#read(
      (sql) => sql<{ from: number | null; to: number }[]>`
        select min(id)::float8 as from, max(id)::float8 as to from bridges.${sql(table)}`,
    );
    return typeof bounds?.from === "number" ? { from: bounds.from, to: bounds.to } : undefined;
  }

  /** The first `limit` ids in a range, in order. */
  async ids(table: OldTable, { from, to }: Range, { configIds, window }: OldScope, limit: number): Promise<number[]> {
    const [page] = await this.#read(
      (sql) => sql<{ ids: number[] }[]>`
        select to_json(array(
          select id from bridges.${sql(table)} where id between ${from}::int8 and ${to}::int8
            ${andIf(sql, configIds, (ids) => sql`bridge_id = any(${ids}::text[]::uuid[])`)}
            ${andIf(sql, window, (window) => during(sql, "ts", window))}
          order by id limit ${limit}
        )) as ids`,
    );
    return page?.ids ?? [];
  }

  transactions(ids: readonly number[]): Promise<OldTransaction[]> {
    return this.#read(
      (sql) => sql<OldTransaction[]>`
        select ${recordColumns(sql)}, chain, tx_hash, tx_block::float8, tx_from, tx_to, token, amount, is_deposit,
          is_usd_volume, txs_counted_as, origin_chain
        from bridges.transactions where ${among(sql, ids)}`,
    );
  }

  hours(ids: readonly number[]): Promise<OldHour[]> {
    return this.#read(
      (sql) => sql<OldHour[]>`
        select ${recordColumns(sql)}, total_deposited_usd as deposited_usd, total_withdrawn_usd as withdrawn_usd,
          total_deposit_txs as deposit_txs, total_withdrawal_txs as withdrawal_txs
        from bridges.hourly_aggregated where ${among(sql, ids)}`,
    );
  }

  /** Those of these hours that still have transactions. `offset 0` makes it one look into the index on time for each. */
  async hoursWithTransactions(ids: readonly number[]): Promise<Set<number>> {
    const rows = await this.#read(
      (sql) => sql<{ id: number }[]>`
        select id::float8 from bridges.hourly_aggregated h
        where ${among(sql, ids)} and exists (
          select from (
            select bridge_id from bridges.transactions where ts >= h.ts and ts < h.ts + interval '1 hour' offset 0
          ) t where t.bridge_id = h.bridge_id
        )`,
    );
    return new Set(rows.map(({ id }) => id));
  }
}
