import { recordset, type Sql } from "./database.js";

export interface Token {
  id: number;
  chain: string;
  address: string;
  priceKey: string;
  symbol?: string;
  decimals?: number;
}

type TokenRow = Omit<Token, "symbol" | "decimals"> & { symbol: string | null; decimals: number | null };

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
    on conflict (chain, address) do update set price_key = excluded.price_key
    returning id, chain, address, price_key, symbol, decimals`;
  return rows.map((row) => ({ ...row, symbol: row.symbol ?? undefined, decimals: row.decimals ?? undefined }));
}

export async function saveDetails(
  sql: Sql,
  id: number,
  { symbol, decimals }: Pick<Token, "symbol" | "decimals">,
): Promise<void> {
  await sql`
    update bridges.tokens set symbol = coalesce(${symbol ?? null}, symbol), decimals = coalesce(${decimals ?? null}, decimals)
    where id = ${id}`;
}
