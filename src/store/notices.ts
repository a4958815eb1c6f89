import type { Expected, Sighting } from "../model/notice.js";
import { packName } from "./codec.js";
import { type Database, jsonb, type Sql } from "./database.js";
import { andIf } from "./reads/fragments.js";

export interface NoticeKey {
  chain: string;
  txHash: string;
}

export interface Notice extends NoticeKey {
  announcedAt: number;
  expiresAt: number;
  isExpired: boolean;
  expected: Expected[];
  rejection: string | null;
}

const columns = (sql: Sql) => sql`
  chain, bridges.spell(tx_hash) as tx_hash, expected, rejection, expires_at <= now() as is_expired,
  floor(date_part('epoch', announced_at)) as announced_at, floor(date_part('epoch', expires_at)) as expires_at`;

const keyed = (sql: Sql, { chain, txHash }: NoticeKey) => sql`chain = ${chain} and tx_hash = ${packName(txHash)}`;

export async function findNotice(sql: Sql, key: NoticeKey): Promise<Notice | undefined> {
  const [notice] = await sql<Notice[]>`select ${columns(sql)} from bridges.notices where ${keyed(sql, key)}`;
  return notice;
}

/** The newest of the notices that are pending. */
export const pendingNotices = (
  sql: Sql,
  { bridges, chains, address }: { bridges?: string[]; chains?: string[]; address?: string },
  limit: number,
): Promise<Notice[]> => sql<Notice[]>`
  select ${columns(sql)} from bridges.open_notices n
  where exists (
    select from jsonb_array_elements(expected) e where true
      ${andIf(sql, bridges, (names) => sql`e->>'bridge' = any(${names}::text[])`)}
      ${andIf(sql, address, (name) => sql`lower(${name}) in (lower(e->>'from'), lower(e->>'to'))`)}
  ) ${andIf(sql, chains, (keys) => sql`chain = any(${keys}::text[])`)}
  order by n.announced_at desc limit ${limit}`;

/**
 * Keeps a notice, unless `most` of the chain's are pending. Room is made from those that are over,
 * and then from those that nothing has confirmed, so that made-up hashes cannot keep real ones out.
 */
export async function addNotice(
  database: Database,
  chain: string,
  { txHash, expected, mayChange }: Sighting,
  { seconds, most }: { seconds: number; most: number },
): Promise<boolean> {
  return database.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtext('bridgeflow notices'), hashtext(${chain}))`;
    await sql`
      delete from bridges.notices
      where expires_at < now() - interval '1 day' or ${keyed(sql, { chain, txHash })} and (expires_at <= now() or rejection is not null)`;
    if (await findNotice(sql, { chain, txHash })) return true;
    const [{ excess }] = await sql<[{ excess: number }]>`
      select count(*)::int + 1 - ${most} as excess from bridges.notices where chain = ${chain}`;
    if (excess > 0) {
      const { count } = await sql`
        delete from bridges.notices where chain = ${chain} and tx_hash in (
          select n.tx_hash from bridges.notices n left join bridges.open_notices o using (chain, tx_hash)
          where n.chain = ${chain} and coalesce(o.expected, '[]') = '[]'
          order by o.expected nulls first, n.announced_at limit ${excess}
        )`;
      if (count < excess) return false;
    }
    await sql`
      insert into bridges.notices (chain, tx_hash, expires_at, check_at, expected)
      values (${chain}, ${packName(txHash)}, now() + make_interval(secs => ${seconds}),
        case when ${mayChange}::boolean then now() end, ${jsonb(sql, expected)})`;
    return true;
  });
}

/** Whether it is this caller's turn to ask the chain about a notice. Turns grow rarer as the notice ages. */
export async function claimCheck(sql: Sql, key: NoticeKey): Promise<boolean> {
  const { count } = await sql`
    update bridges.notices set check_at = now() + interval '2 s' + (now() - announced_at) / 10
    where ${keyed(sql, key)} and check_at <= now() and expires_at > now()`;
  return count > 0;
}

/** A node that has not heard of a transaction takes nothing from what another has shown. */
export async function reviseNotice(sql: Sql, chain: string, sighting: Sighting): Promise<void> {
  const { txHash, expected, rejection, mayChange } = sighting;
  if (mayChange && expected.length === 0) return;
  await sql`
    update bridges.notices
    set expected = ${jsonb(sql, expected)}, rejection = ${rejection ?? null},
      check_at = case when ${mayChange}::boolean then check_at end
    where ${keyed(sql, { chain, txHash })} and check_at is not null`;
}
