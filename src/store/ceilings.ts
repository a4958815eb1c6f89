import type { Sql } from "./database.js";

/** Takes the next free `seconds` under a ceiling, and returns the milliseconds until they begin. */
export async function bookSeconds(sql: Sql, name: string, seconds: number): Promise<number> {
  const length = sql`make_interval(secs => ${seconds})`;
  const [{ waitMs }] = await sql<[{ waitMs: number }]>`
    insert into bridges.ceilings as c values (${name}, clock_timestamp() + ${length})
    on conflict (name) do update set free_at = greatest(c.free_at, clock_timestamp()) + ${length}
    returning greatest(0, 1000 * date_part('epoch', free_at - ${length} - clock_timestamp())) as wait_ms`;
  return waitMs;
}
