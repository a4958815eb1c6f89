import { ensure } from "../model/collections.js";
import { recordset, type Sql } from "./database.js";
import type { Token } from "./tokens.js";

export interface TokenHour {
  token: Token;
  hour: number;
}

export interface HourlyQuote {
  /** Dollars for one whole token. Undefined where the service has none that can be used. */
  price: number | undefined;
  quotedAt: number | undefined;
  isFinal: boolean;
}

/** By token id and hour. */
type Quotes = Map<number, Map<number, HourlyQuote>>;

interface QuoteRow {
  tokenId: number;
  hour: number;
  price: number | null;
  isFinal: boolean;
}

function quotesOf(rows: readonly QuoteRow[]): Quotes {
  const quotes: Quotes = new Map();
  for (const { tokenId, hour, price, isFinal } of rows) {
    ensure(quotes, tokenId, () => new Map()).set(hour, { price: price ?? undefined, quotedAt: undefined, isFinal });
  }
  return quotes;
}

export async function loadQuotes(sql: Sql, wanted: readonly TokenHour[]): Promise<Quotes> {
  const rows = await sql<QuoteRow[]>`
    select p.token_id, w.hour, p.price, p.is_final
    from unnest(
      ${wanted.map(({ token }) => token.id)}::int[], ${wanted.map(({ token }) => token.revision)}::int[],
      ${wanted.map(({ hour }) => hour)}::float8[]
    ) as w(token_id, revision, hour),
      lateral (select * from bridges.prices where token_id = w.token_id and hour = to_timestamp(w.hour) limit 1) p
    where p.revision = w.revision`;
  return quotesOf(rows);
}

/** Returns what now stands. Only an override replaces a final price, so that all rows of an hour have the same one. */
export async function saveQuotes(sql: Sql, answers: readonly (TokenHour & HourlyQuote)[]): Promise<Quotes> {
  const records = answers.map(({ token, hour, price, quotedAt, isFinal }) => ({
    id: token.id,
    revision: token.revision,
    hour,
    price,
    at: quotedAt,
    final: isFinal,
  }));
  const next = (column: string) => sql`case
    when p.revision < excluded.revision then excluded.${sql(column)}
    when p.is_final then p.${sql(column)} else coalesce(excluded.${sql(column)}, p.${sql(column)}) end`;
  const rows = await sql<QuoteRow[]>`
    insert into bridges.prices as p (token_id, revision, hour, price, quoted_at, is_final)
    select id, revision, to_timestamp(hour), price, to_timestamp(at), final
    from ${recordset(sql, records)} as a(id int, revision int, hour float8, price float8, at float8, final boolean)
    order by id, hour
    on conflict (token_id, hour) do update set
      price = ${next("price")}, quoted_at = ${next("quoted_at")}, is_final = ${next("is_final")}, revision = excluded.revision
    where p.revision <= excluded.revision
    returning token_id, date_part('epoch', hour) as hour, price, is_final`;
  return quotesOf(rows);
}
