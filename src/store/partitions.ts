import type { Database } from "./database.js";

const known = new WeakMap<Database, Map<string, Promise<void>>>();

async function attach(database: Database, month: string): Promise<void> {
  const name = `transfer_rows_${month.replace("-", "_")}`;
  const end = new Date(month);
  end.setUTCMonth(end.getUTCMonth() + 1);
  await database.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtext('bridgeflow partitions'))`;
    const { length } = await sql`select from pg_tables where schemaname = 'bridges' and tablename = ${name}`;
    if (length > 0) return;
    // Made alone and then attached: PARTITION OF would deadlock with a running COPY.
    await sql.unsafe(`
      create table bridges.${name} (like bridges.transfer_rows);
      alter table bridges.transfer_rows attach partition bridges.${name}
        for values from ('${month}-01T00:00Z') to ('${end.toISOString()}')`);
  });
}

/** Makes sure that the months of these times can take rows. Call it outside any transaction. */
export async function ensureMonths(database: Database, times: Iterable<number>): Promise<void> {
  const months = known.get(database) ?? new Map<string, Promise<void>>();
  known.set(database, months);
  for (const time of times) {
    const month = new Date(time * 1000).toISOString().slice(0, 7);
    const attached = months.get(month) ?? attach(database, month);
    months.set(month, attached);
    await attached.catch((error: unknown) => {
      months.delete(month);
      throw error;
    });
  }
}
