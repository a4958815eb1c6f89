import { spanOf } from "../model/ranges.js";
import type { StreamKey } from "../model/stream.js";
import { HOUR, type Window } from "../model/time.js";
import { MOST_E8, type Price } from "../model/value.js";
import { type Database, recordset, type Sql } from "./database.js";
import { announceChanges, announcePriced, noteTold, type Touched } from "./delivery/announce.js";
import { during } from "./reads/fragments.js";
import { inTimes, isWithheld } from "./rows.js";
import { lockStream } from "./streams.js";
import { checkTokens, type Token } from "./tokens.js";
import { recompute } from "./totals.js";

/** A token's hour whose rows are written without a final price. */
export interface AwaitedPrice {
  tokenId: number;
  hour: number;
  /** With a provisional price, and not with none at all. */
  isAnswered: boolean;
}

/** Needs the stream's lock. */
export async function awaitPrices(sql: Sql, streamId: number, awaited: readonly AwaitedPrice[]): Promise<void> {
  if (awaited.length === 0) return;
  await sql`
    insert into bridges.awaited_prices as a (stream_id, token_id, hour, unanswered_since)
    select ${streamId}::int, "tokenId", to_timestamp(hour), case when not "isAnswered" then now() end
    from ${recordset(sql, awaited)} as w("tokenId" int, hour float8, "isAnswered" boolean)
    on conflict (stream_id, token_id, hour) do update set unanswered_since = excluded.unanswered_since
    where a.unanswered_since is null and excluded.unanswered_since is not null`;
}

/** The hours that have had no answer, or with `provisional`, all that await a final one. */
const waiting = (sql: Sql, provisional: boolean) => (provisional ? sql`true` : sql`unanswered_since is not null`);

export const streamsAwaitingPrices = (
  sql: Sql,
  { provisional = false } = {},
): Promise<(StreamKey & { id: number })[]> =>
  sql`
    select id, bridge, chain from bridges.streams
    where id in (select stream_id from bridges.awaited_prices where ${waiting(sql, provisional)})`;

const HOURS_AT_ONCE = 120;

/** The newest awaited hours before `before`. */
export async function awaitedHours(
  sql: Sql,
  streamId: number,
  { provisional, before }: { provisional: boolean; before: number },
) {
  const awaited = sql`stream_id = ${streamId} and hour < to_timestamp(${before}) and ${waiting(sql, provisional)}`;
  return sql<{ address: string; hour: number }[]>`
    select t.address, date_part('epoch', hour) as hour
    from bridges.awaited_prices join bridges.tokens t on t.id = token_id
    where ${awaited} and hour in (
      select distinct hour from bridges.awaited_prices where ${awaited} order by hour desc limit ${HOURS_AT_ONCE}
    )`;
}

/** Gives these tokens' hours their prices: rows, totals and all. `tokens` are as they were when the prices were found. */
export async function reprice(
  database: Database,
  streamId: number,
  prices: readonly (Price & { tokenId: number; hour: number })[],
  tokens: readonly Token[] = [],
): Promise<void> {
  if (prices.length === 0) return;
  const hours = spanOf(prices.map(({ hour }) => hour));
  const times = { from: hours.from, to: hours.to + HOUR - 1 };
  await database.begin(async (sql) => {
    const stream = await lockStream(sql, streamId);
    await checkTokens(sql, tokens);
    const given = sql`
      select "tokenId" as token_id, to_timestamp(hour) as hour, "perUnit" as per_unit, "isFinal" as is_final
      from ${recordset(sql, prices)} as p("tokenId" int, hour float8, "perUnit" float8, "isFinal" boolean)`;
    const rounded = sql`floor(r.amount::float8 * p.per_unit + 0.5)`;
    const value = sql`case when ${rounded} <= ${MOST_E8}::float8 then ${rounded}::int8 end`;
    const isOverridden = tokens.some(({ revision }) => revision > 0);
    if (isOverridden) {
      const corrected = sql`
        select token_id, hour from (${given}) p join bridges.awaited_prices a using (token_id, hour)
        where a.stream_id = ${streamId} and is_correction`;
      const which = sql`${inTimes(sql, streamId, times)} and (r.token_id, date_trunc('hour', r.ts)) in (${corrected})`;
      await noteTold(sql, stream, which, { asSent: true });
    }
    // An hour that is no longer awaited has its final price, which a slower caller must not undo.
    // A row with a value and no amount has that value from its source.
    const changed = await sql<Touched[]>`
      with changed as (
        update bridges.transfer_rows r set usd_e8 = ${value}
        from (${given}) p join bridges.awaited_prices a using (token_id, hour)
        where a.stream_id = ${streamId} and ${inTimes(sql, streamId, times)} and r.token_id = p.token_id
          and date_trunc('hour', r.ts) = p.hour and r.usd_e8 is distinct from ${value}
          and (r.amount > 0 or coalesce(r.usd_e8, 0) = 0)
        returning p.hour, r.id, r.position
      )
      select date_part('epoch', hour) as hour, array_agg(id::text) filter (where position >= ${stream.newsFrom ?? null}::int8) as news
      from changed group by 1`;
    await announcePriced(sql, stream, changed);
    if (isOverridden) await announceChanges(sql, stream, times);
    await recompute(
      sql,
      streamId,
      changed.map(({ hour }) => hour),
    );
    const theirs = sql`a.stream_id = ${streamId} and (a.token_id, a.hour) = (p.token_id, p.hour)`;
    if (isOverridden) {
      await sql`
        update bridges.streams set corrected_at = now() where id = ${streamId}
          and exists (select from bridges.awaited_prices a, (${given}) p where ${theirs} and a.is_correction)`;
    }
    await sql`delete from bridges.awaited_prices a using (${given}) p where ${theirs} and p.is_final`;
    await sql`update bridges.awaited_prices a set unanswered_since = null, is_correction = false from (${given}) p where ${theirs}`;
  });
}

/** Tokens gain prices. Marks a stream's hours that have unpriced rows, withheld ones too, to be asked for once more. */
export async function reopenUnpriced(database: Database, streamId: number, window: Window): Promise<void> {
  await database.begin(async (sql) => {
    await lockStream(sql, streamId);
    const unpriced = sql`
      select token_id, period from bridges.hourly_volumes
      where stream_id = ${streamId} and ${during(sql, "period", window)} and unpriced > 0
      union select token_id, date_trunc('hour', ts) from bridges.transfer_rows r
      where stream_id = ${streamId} and ${during(sql, "ts", window)} and usd_e8 is null and ${isWithheld(sql)}`;
    await sql`
      update bridges.prices set is_final = false where (token_id, hour) in (
        select token_id, hour from bridges.prices where (token_id, hour) in (${unpriced}) and price is null
        order by token_id, hour for no key update
      )`;
    await sql`
      insert into bridges.awaited_prices (stream_id, token_id, hour) select ${streamId}::int, * from (${unpriced}) u
      on conflict do nothing`;
  });
}
