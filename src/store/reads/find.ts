// Left to itself, PostgreSQL would walk back through every bridge's rows to find those of a quiet one.
// So a search goes back in growing stretches of time, and in each reads rows only where the totals allow a match.
import { DAY, dayOf, now, type Window } from "../../model/time.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment } from "./fragments.js";
import { timeLimit } from "./pool.js";
import { COUNTED, isByName, LARGE_E8, newestRows, type TransferFilter, type TransferRow } from "./transfers.js";

const STRETCH_DAYS = [1, 4, 16, 64, 256, 1024, Infinity];

/** The window in parts, newest first. */
function* stretchesOf({ from, to }: Window): Generator<Window> {
  for (const days of STRETCH_DAYS) {
    const start = Math.max(from, dayOf(Math.min(to, now())) - days * DAY);
    if (start < to) yield { from: start, to };
    to = start;
  }
}

/** The streams and days that can hold a match, from the smallest table that can tell. */
function promisingDays(sql: Sql, { tokenIds, minE8, statuses = COUNTED }: TransferFilter): Fragment {
  if (statuses.every((status) => status === "confirming")) {
    return sql`
      select stream_id, day from bridges.stream_days join bridges.streams s on s.id = stream_id
      where not int8range(first_position, last_position, '[]') <@ s.settled`;
  }
  if (!(tokenIds ?? minE8) || !statuses.every((status) => COUNTED.includes(status))) {
    return sql`select stream_id, day from bridges.stream_days`;
  }
  return sql`
    select stream_id, period as day from bridges.daily_volumes
    where ${minE8 && minE8 >= LARGE_E8 ? sql`large > 0` : sql`true`}
      ${andIf(sql, minE8, (least) => sql`usd >= ${String(least)}::int8 * 0.00000001`)}
      ${andIf(sql, tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}`;
}

/** The filter, cut down to the promising streams and days. Undefined if there are none. */
async function narrowed(sql: Sql, filter: TransferFilter): Promise<TransferFilter | undefined> {
  const { from, to } = filter.window;
  const [found] = await sql<{ streamIds: number[]; first: number; last: number }[]>`
    select array_agg(distinct stream_id) as stream_ids,
      date_part('epoch', min(day)) as first, date_part('epoch', max(day)) as last
    from (${promisingDays(sql, filter)}) days
    where stream_id = any(${filter.streamIds}::int[]) and ${during(sql, "day", { from: dayOf(from), to })}
    having count(*) > 0`;
  if (!found) return undefined;
  const window = { from: Math.max(from, found.first), to: Math.min(to, found.last + DAY) };
  return { ...filter, streamIds: found.streamIds, window };
}

/** The newest transfers that match. */
export async function findTransfers(sql: Sql, filter: TransferFilter, limit: number): Promise<TransferRow[]> {
  const whole = { from: filter.window.from, to: Math.min(filter.window.to, (filter.before?.time ?? Infinity) + 1) };
  const checkTime = timeLimit();
  let found: TransferRow[] = [];
  for (const window of filter.txHash ? [whole] : stretchesOf(whole)) {
    checkTime();
    const part = isByName(filter) ? { ...filter, window } : await narrowed(sql, { ...filter, window });
    if (part) found = found.concat(await newestRows(sql, part, limit - found.length));
    if (found.length === limit) break;
  }
  return found;
}
