import { randomBytes } from "node:crypto";
import { afterAll } from "@jest/globals";
import { connect, type Database } from "../../src/store/database.js";
import { migrate } from "../../src/store/migrate.js";
import { shared } from "./servers.js";

const opened: Database[] = [];
afterAll(() => Promise.all(opened.map((sql) => sql.end({ timeout: 1 }))));

/** A new database with no schema, on the run's server. Its pool is closed after the test file. */
export async function emptyDatabase(): Promise<{ url: string; sql: Database }> {
  const name = `test_${randomBytes(6).toString("hex")}`;
  const admin = connect(shared.databaseUrl, { connections: 1 });
  await admin`create database ${admin(name)}`.finally(() => admin.end());
  const url = new URL(name, shared.databaseUrl).href;
  const sql = connect(url);
  opened.push(sql);
  return { url, sql };
}

/** A new, migrated database. */
export async function freshDatabase(): Promise<{ url: string; sql: Database }> {
  const database = await emptyDatabase();
  await migrate(database.sql);
  return database;
}
