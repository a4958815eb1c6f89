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
export type Quotes = Map<number, Map<number, HourlyQuote>>;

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
    from unnest(${wanted.map(({ token }) => token.id)}::int[], ${wanted.map(({ hour }) => hour)}::float8[]) as w(token_id, hour),
      lateral (select * from bridges.prices where token_id = w.token_id and hour = to_timestamp(w.hour) limit 1) p`;
  return quotesOf(rows);
}

/** Returns what now stands: a final price is never replaced, so that all rows of an hour have the same one. */
export async function saveQuotes(sql: Sql, answers: readonly (TokenHour & HourlyQuote)[]): Promise<Quotes> {
  const records = answers.map(({ token, hour, price, quotedAt, isFinal }) => ({
    id: token.id,
    hour,
    price,
    at: quotedAt,
    final: isFinal,
  }));
  const rows = await sql<QuoteRow[]>`
    insert into bridges.prices as p (token_id, hour, price, quoted_at, is_final)
    select id, to_timestamp(hour), price, to_timestamp(at), final
    from ${recordset(sql, records)} as a(id int, hour float8, price float8, at float8, final boolean)
    order by id, hour
    on conflict (token_id, hour) do update set
      price = case when p.is_final then p.price else coalesce(excluded.price, p.price) end,
      quoted_at = case when p.is_final then p.quoted_at else coalesce(excluded.quoted_at, p.quoted_at) end,
      is_final = p.is_final or excluded.is_final
    returning token_id, date_part('epoch', hour) as hour, price, is_final`;
  return quotesOf(rows);
}
