// A bridges-server's database, with the columns that `import` reads.
import { expect } from "@jest/globals";
import { Importer, type ImportOrder } from "../../src/ingest/moving/importer.js";
import type { Services } from "../../src/ingest/services.js";
import { END_OF_TIME, hoursOfDay } from "../../src/model/time.js";
import { OldDatabase } from "../../src/store/bridges-server.js";
import type { Database, Sql } from "../../src/store/database.js";
import { daysIn, totalsHold } from "../../src/store/rollups.js";
import { emptyDatabase } from "../support/database.js";
import { OLD_SCHEMA } from "./old-schema.js";

export const USDC = "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48";
export const [ALICE, BOB] = [`0x${"a1".repeat(20)}`, `0x${"b2".repeat(20)}`];
export const NOON = Date.UTC(2025, 5, 10, 12) / 1000;

let hashes = 0;
const plainRow = () => ({
  ...{ tx_hash: `0x${(++hashes).toString(16).padStart(64, "0")}`, time: NOON, tx_block: 1000, tx_from: ALICE },
  ...{ tx_to: BOB, token: USDC, amount: "1000000", is_deposit: true, is_usd_volume: false, txs_counted_as: 0 },
});

export async function oldDatabase() {
  const { sql, url } = await emptyDatabase();
  await sql.unsafe(OLD_SCHEMA);

  async function insert(on: Sql, table: string, bridge: string, chain: string, rows: { time: number }[]) {
    await sql`insert into bridges.config (bridge_name, chain) values (${bridge}, ${chain}) on conflict do nothing`;
    const [{ id }] = await sql`select id from bridges.config where (bridge_name, chain) = (${bridge}, ${chain})`;
    const name = `bridges.${table}`;
    const ids =
      await on`select nextval(pg_get_serial_sequence(${name}, 'id')) from generate_series(1, ${rows.length}::int)`;
    const records = rows.map((row, i) => ({
      id: ids[i].nextval,
      bridge_id: id,
      ts: new Date(row.time * 1000),
      ...row,
    }));
    await on`
      insert into ${on(name)} overriding system value
      select * from json_populate_recordset(null::${on(name)}, ${JSON.stringify(records)}::text::json)`;
  }

  return {
    sql,
    url,
    add: (bridge: string, chain: string, rows: object[], on: Sql = sql) =>
      insert(
        on,
        "transactions",
        bridge,
        chain,
        rows.map((row) => ({ ...plainRow(), chain, ...row })),
      ),
    /** Each is a time, and the dollars and the count of its deposits and of its withdrawals. */
    addHours: (bridge: string, chain: string, hours: (number | string | null)[][]) =>
      insert(
        sql,
        "hourly_aggregated",
        bridge,
        chain,
        hours.map(([time, total_deposited_usd, total_deposit_txs, total_withdrawn_usd, total_withdrawal_txs]) => ({
          ...{ time: Number(time), total_deposited_usd, total_deposit_txs, total_withdrawn_usd, total_withdrawal_txs },
        })),
      ),
  };
}

/** Runs an import, and returns its report as `--json` prints it. */
export async function runImport(services: Services, url: string, order: ImportOrder = {}) {
  const old = await OldDatabase.open(url);
  try {
    const importer = await Importer.open(services, old, order);
    await importer.run();
    const { transactions, hours, failures } = importer;
    return JSON.parse(JSON.stringify({ transactions, hours, failures }));
  } finally {
    await old.close();
  }
}

export async function expectTotalsToHold(sql: Database) {
  for (const { streamId, day } of await daysIn(sql, { from: 0, to: END_OF_TIME }, {}))
    expect(await totalsHold(sql, streamId, hoursOfDay(day))).toBe(true);
  const [{ counted, summed }] = await sql`
    select (select sum(transfer_count)::int from bridges.streams) as counted,
      (select coalesce(sum(counts_as), 0)::int from bridges.transfers where status in ('confirming', 'finalized')) as summed`;
  expect(counted).toBe(summed);
}
