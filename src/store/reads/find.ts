// Left to itself, PostgreSQL would walk back through every bridge's rows to find those of a quiet one.
// So a search goes back in growing stretches of time, and looks only where a match can be.
import { DAY, dayOf, now } from "../../model/time.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment } from "./fragments.js";
import { timeLimit } from "./pool.js";
import { COUNTED, isByName, LARGE_E8, newestRows, type TransferFilter, type TransferRow } from "./transfers.js";

type Stretch = Pick<TransferFilter, "streamIds" | "window">;

/** The days of the stream `s` that can hold a match, from the smallest table that can tell. */
function promisingDays(sql: Sql, { tokenIds, minE8, statuses = COUNTED }: TransferFilter): Fragment {
  if (statuses.every((status) => status === "confirming")) {
    return sql`
      select day from bridges.stream_days
      where stream_id = s.id and not int8range(first_position, last_position, '[]') <@ s.settled`;
  }
  if (!(tokenIds ?? minE8) || !statuses.every((status) => COUNTED.includes(status))) {
    return sql`select day from bridges.stream_days where stream_id = s.id`;
  }
  return sql`
    select period as day from bridges.daily_volumes
    where stream_id = s.id ${minE8 && minE8 >= LARGE_E8 ? sql`and large > 0` : sql``}
      ${andIf(sql, minE8, (least) => sql`usd >= ${String(least)}::int8 * 0.00000001`)}
      ${andIf(sql, tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}`;
}

/** Each stretch ends with the newest promising day that is left, and has only the streams that have such a day in it. */
async function* promisingStretches(sql: Sql, filter: TransferFilter): AsyncGenerator<Stretch> {
  const { from } = filter.window;
  let { streamIds, window } = filter;
  let waiting: { id: number; day: number }[] = [];
  for (let span = 2 * DAY, to = window.to; from < to; span = Math.min(4 * span, 128 * DAY), to = window.from) {
    const newestDays = await sql<typeof waiting>`
      select id, date_part('epoch', day) as day
      from bridges.streams s, lateral (
        select day from (${promisingDays(sql, filter)}) days
        where ${during(sql, "day", { from: dayOf(from), to })} order by day desc limit 1
      ) newest
      where id = any(${streamIds}::int[])`;
    waiting = waiting.concat(newestDays).sort((a, b) => b.day - a.day);
    if (!waiting[0]) return;
    const end = waiting[0].day + DAY;
    window = { from: Math.max(from, end - span), to: Math.min(to, end) };
    streamIds = waiting.filter(({ day }) => day >= end - span).map(({ id }) => id);
    waiting = waiting.slice(streamIds.length);
    yield { streamIds, window };
  }
}

/** An address's rows are all read and sorted, so a busy one is read only as far back as the page needs. */
function* recentStretches({ streamIds, window, txHash }: TransferFilter): Generator<Stretch> {
  let { to } = window;
  for (const days of txHash ? [Infinity] : [1, 16, 128, Infinity]) {
    const from = Math.max(window.from, Math.min(to, now()) - days * DAY);
    if (from < to) yield { streamIds, window: { from, to } };
    to = from;
  }
}

/** The newest transfers that match. */
export async function findTransfers(sql: Sql, wanted: TransferFilter, limit: number): Promise<TransferRow[]> {
  const to = Math.min(wanted.window.to, (wanted.before?.time ?? Infinity) + 1);
  const filter = { ...wanted, window: { from: wanted.window.from, to } };
  const checkTime = timeLimit();
  let found: TransferRow[] = [];
  for await (const stretch of isByName(filter) ? recentStretches(filter) : promisingStretches(sql, filter)) {
    checkTime();
    found = found.concat(await newestRows(sql, { ...filter, ...stretch }, limit - found.length));
    if (found.length === limit) break;
  }
  return found;
}
