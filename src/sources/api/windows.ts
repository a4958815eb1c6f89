import type { WindowedApi } from "../../kit/api.js";
import { outOfDate } from "../../model/listing.js";
import { contains, type Range } from "../../model/ranges.js";
import { isoOf, MINUTE } from "../../model/time.js";
import type { Errand } from "../source.js";
import type { Client, Page } from "./client.js";
import type { Ground, Step } from "./walk.js";

const MOST_RECORDS = 500_000;
const MOST_IDLE_PAGES = 100;

/** All the pages of a range, each record once. */
async function pagesOf(api: WindowedApi<unknown>, client: Client, range: Range, errand: Errand) {
  const { paging } = api;
  // No API says whether its bounds are included. A second more on each side suits them all.
  const window = { from: range.from - 1, to: range.to + 2 };
  const records = new Map<string, Page["records"][number]>();
  let place: string | number | undefined = paging.by === "offset" ? 0 : undefined;
  for (let idle = 0; ;) {
    const page = await client.page(
      { ...api.query(window), ...(paging.by !== "time" && { [paging.parameter]: place }) },
      errand,
    );
    const times = page.records.map(({ time }) => time);
    const stray = times.find((time) => time < range.from - MINUTE || time > range.to + MINUTE);
    if (stray) throw client.fault(`sent a record of ${isoOf(stray)}, which is outside the window that was asked for`);
    const known = records.size;
    for (const record of page.records) records.set(record.id, record);
    if (records.size > MOST_RECORDS) throw client.fault(`has more than ${MOST_RECORDS} records in one window`);
    idle = records.size > known ? 0 : idle + 1;

    // A short page proves nothing: a server may send fewer than were asked for.
    if (paging.by === "cursor") {
      if (!page.next) break;
      if (page.next === place || idle > MOST_IDLE_PAGES) throw client.fault("pages in a circle");
      place = page.next;
    } else if (paging.by === "offset") {
      if (times.length === 0) break;
      if (idle > 1) throw client.fault("pages in a circle");
      place = Number(place) + times.length;
    } else {
      const isFull = times.length >= paging.pageSize;
      if (isFull && times.some((time, i) => time < (times[i - 1] ?? 0))) throw client.fault("is not oldest first");
      if (isFull && idle > 0) throw client.fault(`has more than a page of records at ${isoOf(window.from + 1)}`);
      if (idle > 0) break;
      window.from = Math.max(window.from, ...times.map((time) => time - 1));
    }
  }
  return [...records.values()].filter(({ time }) => contains(range, time));
}

/**
 * Fetches what is out of date in the window that holds `position`. Windows lie on a fixed grid, so the requests
 * are the same however many streams ask, and however they cut their ranges.
 */
export function windowStep(api: WindowedApi<unknown>, ground: Ground, position: number): Step {
  const { client, listed, head, ages } = ground;
  const from = position - (position % api.window);
  const parts = outOfDate(listed, { from, to: from + api.window - 1 }, head, ages);
  const range = parts.find((part) => contains(part, position)) as Range;
  return { key: String(from), take: async (errand) => ({ records: await pagesOf(api, client, range, errand), range }) };
}
