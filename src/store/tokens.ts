import { Fault } from "../model/fault.js";
import { recordset, type Sql } from "./database.js";

export interface Token {
  id: number;
  chain: string;
  address: string;
  priceKey: string;
  symbol?: string;
  decimals?: number;
  /** Set where an operator has overruled the blocklist, either way. */
  isBlocked?: boolean;
  /** Raised by every override. */
  revision: number;
}

type Nullable = "symbol" | "decimals" | "isBlocked";
type TokenRow = Omit<Token, Nullable> & { [Name in Nullable]: Token[Name] | null };

const columns = (sql: Sql) =>
  sql`id, chain, address, price_key, symbol, decimals, (override->'isBlocked')::boolean as is_blocked, revision`;

const tokenOf = (row: TokenRow): Token => ({
  ...row,
  symbol: row.symbol ?? undefined,
  decimals: row.decimals ?? undefined,
  isBlocked: row.isBlocked ?? undefined,
});

export async function ensureTokens(
  sql: Sql,
  chain: string,
  tokens: { address: string; priceKey: string }[],
): Promise<Token[]> {
  // In one order, so that two writers cannot deadlock.
  const rows = await sql<TokenRow[]>`
    insert into bridges.tokens (chain, address, price_key)
    select ${chain}, address, "priceKey" from ${recordset(sql, tokens)} as t(address text, "priceKey" text)
    order by address
    on conflict (chain, address) do update set price_key = coalesce(tokens.override->>'priceKey', excluded.price_key)
    returning ${columns(sql)}`;
  return rows.map(tokenOf);
}

export async function findTokens(sql: Sql, chain: string, addresses: readonly string[]): Promise<Token[]> {
  const rows = await sql<TokenRow[]>`
    select ${columns(sql)} from bridges.tokens where chain = ${chain} and address = any(${addresses}::text[])`;
  return rows.map(tokenOf);
}

/** The tokens that have, or once had, an override. */
export async function revisedTokens(sql: Sql): Promise<Token[]> {
  return (await sql<TokenRow[]>`select ${columns(sql)} from bridges.tokens where revision > 0`).map(tokenOf);
}

/** A token was overridden after it was loaded. */
export class StaleToken extends Fault {
  constructor({ address, chain }: Token) {
    super("outdated", `${address} on ${chain} was overridden while its transfers were being priced`);
  }
}

/**
 * Refuses what was priced with a token that has changed since. It needs the stream's lock: an override that commits
 * after this check is followed by a repricing that waits for that lock, and so sees the rows.
 */
export async function checkTokens(sql: Sql, tokens: readonly Token[]): Promise<void> {
  if (tokens.length === 0) return;
  const revised = await sql<
    { id: number; revision: number }[]
  >`select id, revision from bridges.tokens where revision > 0`;
  const revisions = new Map(revised.map(({ id, revision }) => [id, revision]));
  const stale = tokens.find(({ id, revision }) => revision !== (revisions.get(id) ?? 0));
  if (stale) throw new StaleToken(stale);
}

export async function saveDetails(
  sql: Sql,
  id: number,
  { symbol, decimals }: Pick<Token, "symbol" | "decimals">,
): Promise<void> {
  await sql`
    update bridges.tokens set symbol = coalesce(${symbol ?? null}, symbol),
      own_decimals = coalesce(${decimals ?? null}, own_decimals),
      decimals = coalesce((override->'decimals')::int2, ${decimals ?? null}, decimals)
    where id = ${id}`;
}
