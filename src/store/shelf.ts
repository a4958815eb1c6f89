import { deserialize, serialize } from "node:v8";
import type { Batch, Bookmark, Entry, Excerpt, Listed, Shelf } from "../model/listing.js";
import type { Range } from "../model/ranges.js";
import { DAY, HOUR, now } from "../model/time.js";
import { type Database, recordset, type Sql } from "./database.js";
import { multirange, parseRanges } from "./streams.js";

const RECORDS_KEPT = 3 * DAY;
/** Shorter, because a bookmark leans on the records of the page before it. */
const BOOKMARKS_KEPT = 2 * DAY;

const lock = (sql: Sql, api: string) =>
  sql`select pg_advisory_xact_lock(hashtext('bridgeflow shelf ' || ${api}::text))`;

const listedOf = (byAge: Record<string, string> | null): Listed =>
  new Map(Object.entries(byAge ?? {}).map(([age, seconds]) => [Number(age), parseRanges(seconds)]));

/** One API's records in PostgreSQL, where they outlast a crash and serve every worker. */
export class StoredShelf implements Shelf {
  constructor(
    private readonly sql: Database,
    private readonly api: string,
  ) {}

  get #listed() {
    return this.sql`(select json_object_agg(age, seconds::text) from bridges.api_listed where api = ${this.api})`;
  }

  async listed(): Promise<Listed> {
    const [row] = await this.sql<[{ listed: Record<string, string> | null }]>`select ${this.#listed} as listed`;
    return listedOf(row.listed);
  }

  async put({ entries, asOf, marks, bookmark }: Batch): Promise<void> {
    const { api } = this;
    const records = [...new Map(entries.map((entry) => [entry.id, entry])).values()].map((entry) => ({
      id: entry.id,
      position: entry.position,
      chains: [...entry.byChain.keys()],
      findings: serialize(entry.byChain).toString("base64"),
    }));
    await this.sql.begin(async (sql) => {
      await lock(sql, api);
      await Promise.all([
        sql`
          insert into bridges.api_records as r (api, id, position, as_of, chains, findings)
          select ${api}, id, position, ${asOf}::int8, chains, decode(findings, 'base64')
          from ${recordset(sql, records)} as e(id text, position int8, chains text[], findings text)
          on conflict (api, id) do update set as_of = excluded.as_of, chains = excluded.chains, findings = excluded.findings
          where r.as_of <= excluded.as_of`,
        ...marks.map(
          ({ age, range }) => sql`
            insert into bridges.api_listed as l values (${api}, ${age}, ${multirange(sql, range)})
            on conflict (api, age) do update set seconds = l.seconds + excluded.seconds`,
        ),
        bookmark &&
          sql`
            insert into bridges.api_bookmarks values (${api}, ${bookmark.position}, ${bookmark.asOf}, ${bookmark.cursor})
            on conflict (api, position) do update set as_of = excluded.as_of, cursor = excluded.cursor`,
      ]);
    });
  }

  async get(chain: string, { from, to }: Range): Promise<Excerpt> {
    type Row = { listed: Record<string, string> | null; occupied: number[] | null; found: [number, string][] | null };
    // One statement, so that no pruning comes between the records and the word that they are complete.
    const [row] = await this.sql<[Row]>`
      select ${this.#listed} as listed, json_agg(distinct position) as occupied,
        json_agg(json_build_array(position, encode(findings, 'base64')) order by position, id)
          filter (where ${chain} = any(chains)) as found
      from bridges.api_records where api = ${this.api} and position between ${from} and ${to}`;
    const found = (row.found ?? []).flatMap(([position, packed]) => {
      const findings = (deserialize(Buffer.from(packed, "base64")) as Entry["byChain"]).get(chain);
      return findings ? { position, findings } : [];
    });
    return { listed: listedOf(row.listed), found, occupied: row.occupied ?? [] };
  }

  bookmarks(position: number): Promise<Bookmark[]> {
    return this.sql<Bookmark[]>`
      select position::float8, cursor, as_of::float8 from bridges.api_bookmarks b
      where api = ${this.api} and position >= ${position} order by b.position limit 4`;
  }

  async dropBookmarks(asOf: number): Promise<void> {
    await this.sql`delete from bridges.api_bookmarks where api = ${this.api} and as_of <= ${asOf}`;
  }

  async forget(range: Range): Promise<void> {
    const { api } = this;
    await this.sql.begin(async (sql) => {
      await lock(sql, api);
      await sql`update bridges.api_listed set seconds = seconds - ${multirange(sql, range)} where api = ${api}`;
      await sql`delete from bridges.api_bookmarks where api = ${api} and position between ${range.from} and ${range.to}`;
    });
  }
}

/** Removes what was fetched days ago. A stream that still wants it has it fetched again. */
export async function pruneShelves(database: Database): Promise<void> {
  await database`delete from bridges.api_bookmarks where as_of < ${now() - BOOKMARKS_KEPT}`;
  for (const { api } of await database<{ api: string }[]>`select distinct api from bridges.api_listed`) {
    await database.begin(async (sql) => {
      await lock(sql, api);
      await sql`
        with gone as (
          delete from bridges.api_records where api = ${api} and as_of < ${now() - RECORDS_KEPT} returning position
        ), spans as (
          select int8range(min(position), max(position), '[]') as span from gone group by position / ${HOUR}::int
        )
        update bridges.api_listed set seconds = seconds - (select coalesce(range_agg(span), '{}') from spans)
        where api = ${api}`;
    });
  }
}
