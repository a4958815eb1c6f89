import type { Bookmark, Listed, Shelf } from "../../model/listing.js";
import type { Range } from "../../model/ranges.js";
import type { Errand } from "../source.js";
import type { Client, Page } from "./client.js";

/** What a walk has to go on. */
export interface Ground {
  client: Client;
  shelf: Shelf;
  listed: Listed;
  head: number;
  ages: readonly number[];
}

/** The least that can be fetched and kept. Streams that need the same step get the same key. */
export interface Step {
  key: string;
  /** `range` is the seconds that are complete with these records. */
  take(errand: Errand): Promise<{ records: Page["records"]; range: Range; bookmark?: Bookmark }>;
}
