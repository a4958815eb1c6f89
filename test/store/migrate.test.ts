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
  await sql`drop table bridges.unjoined_hours, bridges.legs, bridges.hourly_routes`;
  await sql`delete from bridges.migrations where name = '005_journeys.sql'`;
  expect(await migrate(sql)).toEqual(["005_journeys.sql"]);
});

test("a schema with a migration that the program does not know is refused", async () => {
  const { sql } = await freshDatabase();
  await sql`update bridges.migrations set name = '999_future.sql' where name = '011_views.sql'`;
  await expect(checkSchema(sql)).rejects.toThrow("Upgrade bridgeflow");
  await expect(migrate(sql)).rejects.toThrow("Upgrade bridgeflow");
});

test("a bridges-server database is refused and left as it is", async () => {
  const { sql } = await emptyDatabase();
  await sql`create schema bridges; create table bridges.config (); create table bridges.hourly_aggregated ()`.simple();
  await expect(migrate(sql)).rejects.toThrow(/bridges-server database.*`bridgeflow import <url>`/);
  expect(await sql`select from pg_stat_user_tables`).toHaveLength(2);
});
