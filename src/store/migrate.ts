import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { InputError } from "../model/fault.js";
import type { Database, Sql } from "./database.js";

// The built program lies one folder deeper than its source.
const folder = new URL(import.meta.url.endsWith(".ts") ? "../../sql/" : "../../../sql/", import.meta.url);
const MIGRATIONS = readdirSync(folder).sort();

async function missingMigrations(sql: Sql): Promise<string[]> {
  const tables = await sql<{ tablename: string }[]>`select tablename from pg_tables where schemaname = 'bridges'`;
  const has = (name: string) => tables.some(({ tablename }) => tablename === name);
  if (has("config") && has("hourly_aggregated")) {
    throw new InputError(
      "DB_URL points at a bridges-server database, which was left untouched. " +
        "Point DB_URL at a new database and migrate that. `bridgeflow import <url>` then copies this one's history.",
    );
  }
  if (!has("migrations")) return MIGRATIONS;
  const applied = await sql<{ name: string }[]>`select name from bridges.migrations`;
  const unknown = applied.find(({ name }) => !MIGRATIONS.includes(name));
  if (unknown) {
    throw new InputError(
      `The database's schema is newer than this bridgeflow, which does not know its migration ${unknown.name}. Upgrade bridgeflow.`,
    );
  }
  return MIGRATIONS.filter((file) => !applied.some(({ name }) => name === file));
}

/** Lasts for the transaction. */
export const lockMigrations = (sql: Sql) => sql`select pg_advisory_xact_lock(hashtext('bridgeflow migrate'))`;

/** Applies the missing migrations, all or none, and returns their names. */
export async function migrate(database: Database): Promise<string[]> {
  return database.begin(async (sql) => {
    await lockMigrations(sql);
    const [server] = await sql<[{ version: number }]>`select current_setting('server_version_num')::int as version`;
    if (server.version < 140_000) throw new InputError("bridgeflow needs PostgreSQL 14 or newer. Upgrade the server.");
    const missing = await missingMigrations(sql);
    await sql`
      create schema if not exists bridges;
      create table if not exists bridges.migrations (name text primary key, applied_at timestamptz default now())
    `.simple();
    for (const name of missing) {
      await sql.file(fileURLToPath(new URL(name, folder)));
      await sql`insert into bridges.migrations (name) values (${name})`;
    }
    return missing;
  });
}

/** Refuses a schema that is older or newer than this program. */
export async function checkSchema(sql: Sql): Promise<void> {
  if ((await missingMigrations(sql)).length > 0) {
    throw new InputError("The database is not up to date. Run `bridgeflow migrate`.");
  }
}
