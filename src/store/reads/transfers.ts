import { IMPORTED_SUM } from "../../model/imports.js";
import { HOUR, hourOf, type Window } from "../../model/time.js";
import { LARGE_USD, type Status } from "../../model/transfer.js";
import { E8 } from "../../model/value.js";
import type { Sql } from "../database.js";
import { WITHHELD } from "../rows.js";
import { andIf, during, type Fragment, isNamed, unweighed } from "./fragments.js";

/** The statuses that are in totals, and in lists unless others are asked for. */
export const COUNTED: readonly Status[] = ["confirming", "finalized"];

/** The least that a large transfer is worth. */
export const LARGE_E8 = BigInt(LARGE_USD * E8) + 1n;

/** A place in the order of transfers, which is by time and then by id. */
export interface TransferPlace {
  time: number;
  id: string;
}

export interface TransferFilter {
  streamIds: readonly number[];
  window: Window;
  /** Only deposits of these streams, and only withdrawals of the others. */
  depositsOf?: readonly number[];
  isDeposit?: boolean;
  statuses?: readonly Status[];
  tokenIds?: readonly number[];
  /** The sender or the recipient. */
  address?: string;
  txHash?: string;
  minE8?: bigint;
  maxE8?: bigint;
  before?: TransferPlace;
}

export interface TransferRow extends TransferPlace {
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
  ordinal: number;
}

export const isByName = ({ address, txHash }: TransferFilter): boolean => (address ?? txHash) !== undefined;

/** Past this, a list of streams narrows nothing, and weighing each of them in each month outlasts the query. */
const MANY_STREAMS = 200;

function matching(sql: Sql, filter: TransferFilter): Fragment {
  const { streamIds, window, statuses = COUNTED } = filter;
  const ofStreams = sql`stream_id = any(${streamIds}::int[])`;
  return sql`${streamIds.length > MANY_STREAMS ? unweighed(sql, ofStreams) : ofStreams} and ${during(sql, "ts", window)}
    and status = any(${statuses}::text[]::bridges.status[])
    ${statuses.includes("finalized") ? sql`` : sql`and status <> 'finalized'`}
    ${andIf(sql, filter.depositsOf, (ids) => sql`is_deposit = (stream_id = any(${ids}::int[]))`)}
    ${andIf(sql, filter.isDeposit, (wanted) => sql`is_deposit = ${wanted}`)}
    ${andIf(sql, filter.tokenIds, (ids) => sql`token_id = any(${ids}::int[])`)}
    ${andIf(sql, filter.address, (name) => sql`${isNamed(sql, "tx_from", name)} or ${isNamed(sql, "tx_to", name)} and tx_to is distinct from tx_from`)}
    ${andIf(sql, filter.txHash, (name) => isNamed(sql, "tx_hash", name))}
    ${andIf(sql, filter.minE8, (least) => sql`usd_e8 >= ${String(least)}::int8 and ordinal <> ${IMPORTED_SUM}`)}
    ${andIf(sql, filter.maxE8, (most) => sql`usd_e8 <= ${String(most)}::int8`)}
    ${andIf(sql, filter.before, ({ time, id }) => sql`ts < to_timestamp(${time}) or id < ${id}::int8`)}`;
}

/** The columns of `TransferRow`, over rows `r` and tokens `t`. */
export const transferColumns = (sql: Sql): Fragment => sql`
  r.id, date_part('epoch', r.ts) as time, r.stream_id, r.position::float8, bridges.spell(r.tx_hash) as tx_hash,
  r.status, r.is_deposit, t.address as token, t.symbol, t.decimals, r.amount, r.usd_e8,
  bridges.spell(r.tx_from) as tx_from, bridges.spell(r.tx_to) as tx_to,
  r.far_chain, bridges.spell(r.message_key) as message_key, r.counts_as, r.ordinal`;

/** The newest matches in the filter's window, in one statement. */
export function newestRows(sql: Sql, filter: TransferFilter, limit: number): Promise<TransferRow[]> {
  // `offset 0` keeps PostgreSQL on a name's index. It would rather walk through time, for ever if the name is absent.
  const fence = isByName(filter) ? sql`offset 0` : sql``;
  return sql<TransferRow[]>`
    select ${transferColumns(sql)}
    from (
      select * from (select * from bridges.transfer_rows where ${matching(sql, filter)} ${fence}) matches
      order by ts desc, id desc limit ${limit}
    ) r
    join bridges.tokens t on t.id = r.token_id
    order by r.ts desc, r.id desc`;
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

export async function isWithheld(sql: Sql, chain: string, txHash: string): Promise<boolean> {
  const { length } = await sql`
    select from (select * from bridges.transfer_rows where ${isNamed(sql, "tx_hash", txHash)} offset 0) r
    join bridges.streams s on s.id = r.stream_id where chain = ${chain} and status in ${sql.unsafe(WITHHELD)} limit 1`;
  return length > 0;
}
