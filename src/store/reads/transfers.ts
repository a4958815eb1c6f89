import { unique } from "../../model/collections.js";
import { DAY, dayOf, HOUR, hourOf, type Window } from "../../model/time.js";
import { LARGE_USD, type Status } from "../../model/transfer.js";
import type { Sql } from "../database.js";
import { andIf, during, type Fragment, isNamed } from "./fragments.js";
import { timeLimit } from "./pool.js";

/** The statuses that are in totals, and in lists unless others are asked for. */
export const COUNTED: readonly Status[] = ["confirming", "finalized"];

/** The least that a large transfer is worth. */
export const LARGE_E8 = BigInt(LARGE_USD) * 10n ** 8n + 1n;

/** A place in the order of transfers, which is by time and then by id. */
export interface Mark {
  time: number;
  id: string;
}

export interface TransferFilter {
  streamIds: readonly number[];
  window: Window;
  /** Only deposits of these streams, and only withdrawals of the others. */
  depositsOf?: readonly number[];
  statuses?: readonly Status[];
  tokenIds?: readonly number[];
  /** The sender or the recipient. */
  address?: string;
  txHash?: string;
  minE8?: bigint;
  maxE8?: bigint;
  before?: Mark;
}

export interface TransferRow extends Mark {
  streamId: number;
  position: number;
  txHash: string;
  status: Status;
  isDeposit: boolean;
  token: string;
  symbol: string | null;
  decimals: number | null;
  amount: string;
  usdE8: string | null;
  txFrom: string | null;
  txTo: string | null;
  farChain: string | null;
  messageKey: string | null;
  countsAs: number;
}

function matching(sql: Sql, filter: TransferFilter): Fragment {
  const { streamIds, window, statuses = COUNTED } = filter;
  return sql`stream_id = any(${streamIds}::int[]) and ${during(sql, "ts", window)}
    and status = any(${statuses}::text[]::bridges.status[])
    ${andIf(sql, filter.depositsOf, (ids) => sql`is_deposit = (stream_id = any(${ids}::int[]))`)}
    ${andIf(sql, filter.tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
    ${andIf(sql, filter.address, (name) => sql`${isNamed(sql, "tx_from", name)} or ${isNamed(sql, "tx_to", name)}`)}
    ${andIf(sql, filter.txHash, (name) => isNamed(sql, "tx_hash", name))}
    ${andIf(sql, filter.minE8, (least) => sql`usd_e8 >= ${String(least)}::int8`)}
    ${andIf(sql, filter.maxE8, (most) => sql`usd_e8 <= ${String(most)}::int8`)}
    ${andIf(sql, filter.before, ({ time, id }) => sql`ts < to_timestamp(${time}) or id < ${id}::int8`)}`;
}

const newest = (sql: Sql, filter: TransferFilter, limit: number) => sql<TransferRow[]>`
  select r.id, date_part('epoch', r.ts) as time, r.stream_id, r.position::float8, bridges.spell(r.tx_hash) as tx_hash,
    r.status, r.is_deposit, t.address as token, t.symbol, t.decimals, r.amount, r.usd_e8,
    bridges.spell(r.tx_from) as tx_from, bridges.spell(r.tx_to) as tx_to,
    r.far_chain, bridges.spell(r.message_key) as message_key, r.counts_as
  from (select * from bridges.transfer_rows where ${matching(sql, filter)} order by ts desc, id desc limit ${limit}) r
  join bridges.tokens t on t.id = r.token_id
  order by r.ts desc, r.id desc`;

/** The newest days that can hold a match, with the streams that can. */
function promisingDays(sql: Sql, filter: TransferFilter, count: number) {
  const { streamIds, window, tokenIds, statuses = COUNTED, minE8 = 0n } = filter;
  const isLarge = minE8 >= LARGE_E8;
  const isInVolumes = (isLarge || tokenIds) && statuses.every((status) => COUNTED.includes(status));
  const days = isInVolumes
    ? sql`select stream_id, period as day from bridges.daily_volumes where ${isLarge ? sql`large > 0` : sql`true`}
        ${andIf(sql, tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}`
    : sql`select stream_id, day from bridges.stream_days`;
  return sql<{ start: number; streamIds: number[] }[]>`
    select date_part('epoch', day) as start, array_agg(s.id) as stream_ids
    from unnest(${streamIds}::int[]) s (id), lateral (
      select distinct day from (${days}) d
      where stream_id = s.id and ${during(sql, "day", { from: dayOf(window.from), to: window.to })}
      order by day desc limit ${count}
    ) d
    group by day order by day desc limit ${count}`;
}

/**
 * The newest transfers that match. Left to itself, PostgreSQL would walk back through every row of every bridge to
 * find those of a quiet one, so this leads it from one stretch of promising days to the next.
 */
export async function findTransfers(sql: Sql, filter: TransferFilter, limit: number): Promise<TransferRow[]> {
  const { from } = filter.window;
  let to = Math.min(filter.window.to, (filter.before?.time ?? Infinity) + 1);
  if (filter.address ?? filter.txHash) return newest(sql, { ...filter, window: { from, to } }, limit);

  const checkTime = timeLimit();
  let found: TransferRow[] = [];
  for (let count = 2; found.length < limit && from < to; count = Math.min(4 * count, 64)) {
    checkTime();
    const days = await promisingDays(sql, { ...filter, window: { from, to } }, count);
    const [last, first] = [days[0], days.at(-1)];
    if (!last || !first) break;
    const window = { from: Math.max(from, first.start), to: Math.min(to, last.start + DAY) };
    const streamIds = unique(days.flatMap((day) => day.streamIds));
    found = found.concat(await newest(sql, { ...filter, streamIds, window }, limit - found.length));
    to = days.length < count ? from : window.from;
  }
  return found;
}

/** Counts whole hours from their totals, and only the ragged ends from rows. */
export async function countLarge(sql: Sql, streamIds: readonly number[], { from, to }: Window): Promise<number> {
  if (from >= to) return 0;
  const start = Math.min(to, hourOf(from + HOUR - 1));
  const end = Math.max(start, hourOf(to));
  const inRows = (window: Window) =>
    sql`(select count(*) from bridges.transfer_rows where ${matching(sql, { streamIds, window, minE8: LARGE_E8 })})`;
  const [{ count }] = await sql<[{ count: number }]>`
    select (coalesce(sum(large), 0) + ${inRows({ from, to: start })} + ${inRows({ from: end, to })})::float8 as count
    from bridges.hourly_volumes
    where stream_id = any(${streamIds}::int[]) and ${during(sql, "period", { from: start, to: end })}`;
  return count;
}
