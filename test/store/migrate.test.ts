import { readdirSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { checkSchema, migrate } from "../../src/store/migrate.js";
import { emptyDatabase, freshDatabase } from "../support/database.js";

test("of several migrations at once, one does the work", async () => {
  const { sql } = await emptyDatabase();
  await expect(checkSchema(sql)).rejects.toThrow("Run `bridgeflow migrate`");
  const applied = await Promise.all([migrate(sql), migrate(sql), migrate(sql)]);
  expect(applied.flat()).toEqual(readdirSync("sql").sort());
  await expect(checkSchema(sql)).resolves.toBeUndefined();
});

test("a migration that is missing between two others is the one that is applied", async () => {
  const { sql } = await freshDatabase();
  await sql`delete from bridges.migrations where name = '009_analysts.sql'`;
  expect(await migrate(sql)).toEqual(["009_analysts.sql"]);
});

test("a schema newer than the program is refused", async () => {
  const { sql } = await freshDatabase();
  await sql`insert into bridges.migrations (name) values ('999_future.sql')`;
  await expect(checkSchema(sql)).rejects.toThrow("Upgrade bridgeflow");
  await expect(migrate(sql)).rejects.toThrow("Upgrade bridgeflow");
});

test("a bridges-server database is refused and left as it is", async () => {
  const { sql } = await emptyDatabase();
  await sql`create schema bridges; create table bridges.config (); create table bridges.hourly_aggregated ()`.simple();
  await expect(migrate(sql)).rejects.toThrow(/bridges-server database.*`bridgeflow import <url>`/);
  expect(await sql`select from pg_stat_user_tables`).toHaveLength(2);
});
