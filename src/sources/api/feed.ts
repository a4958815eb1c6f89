import type { FeedApi } from "../../kit/api.js";
import { Fault } from "../../model/fault.js";
import type { Bookmark } from "../../model/listing.js";
import { isoOf, MINUTE } from "../../model/time.js";
import type { Errand } from "../source.js";
import { BadRequest } from "./client.js";
import type { Ground, Step } from "./walk.js";

/** A feed that has ended is believed for this long. It may have been cut short by a fault. */
const END_TRUSTED = 5 * MINUTE;

/** The newest second that the pages from a bookmark on can complete. */
function reachOf({ position, asOf }: Bookmark, { head, ages }: Ground): number {
  // The first part of its own second came with the page before, and may be out of date.
  const isCurrent = ages.every((age) => asOf - position >= age === head - position >= age);
  return isCurrent ? position : position - 1;
}

async function pageAt(api: FeedApi<unknown>, { client, shelf }: Ground, start: Bookmark | undefined, errand: Errand) {
  try {
    return await client.page({ ...api.query, [api.paging.parameter]: start?.cursor ?? undefined }, errand);
  } catch (error) {
    if (!start || !(error instanceof BadRequest)) throw error;
    await shelf.dropBookmarks(start.asOf);
    throw client.fault(`no longer takes its own cursor, so the walk goes on from a newer one. ${error.message}`);
  }
}

/** Fetches the next page on the way down to `position`, from the nearest bookmark above it or else from the top. */
export async function feedStep(api: FeedApi<unknown>, ground: Ground, position: number): Promise<Step> {
  const { client, shelf, head } = ground;
  const start = (await shelf.bookmarks(position)).find((bookmark) =>
    bookmark.cursor === null ? head - bookmark.asOf < END_TRUSTED : reachOf(bookmark, ground) >= position,
  );
  if (start?.cursor === null) {
    const first = isoOf(start.position + 1);
    throw new Fault("history-gone", `${api.name}_API lists nothing before ${first}. Begin there or later.`);
  }

  async function take(errand: Errand) {
    const { records, next } = await pageAt(api, ground, start, errand);
    if (next && next === start?.cursor) throw client.fault("pages in a circle");
    if (records.some(({ time }, i) => time > (records[i - 1]?.time ?? time))) throw client.fault("is not newest first");
    const top = start ? reachOf(start, ground) : head;
    const oldest = Math.min(start?.position ?? Infinity, records.at(-1)?.time ?? start?.position ?? head + 1);
    if (!next) {
      const end = { position: Math.min(oldest - 1, top), cursor: null, asOf: head };
      return { records, range: { from: oldest, to: top }, bookmark: end };
    }
    // The oldest second may go on in the next page.
    const asOf = oldest === start?.position ? start.asOf : head;
    return { records, range: { from: oldest + 1, to: top }, bookmark: { position: oldest, cursor: next, asOf } };
  }

  return { key: start?.cursor ?? "", take };
}
