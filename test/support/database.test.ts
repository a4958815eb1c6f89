import { expect, test } from "@jest/globals";
import postgres from "postgres";
import { freshDatabase } from "./database.js";

test("fresh databases are migrated and apart, on a server far from UTC", async () => {
  const [one, other] = await Promise.all([freshDatabase(), freshDatabase()]);
  await one.sql`insert into bridges.streams (bridge, chain) values ('celer', 'ethereum')`;
  expect(await other.sql`select from bridges.streams`).toHaveLength(0);

  const plain = postgres(one.url);
  const [zone] = await plain`show timezone`.finally(() => plain.end());
  expect(zone).toEqual({ TimeZone: "Pacific/Chatham" });
});
