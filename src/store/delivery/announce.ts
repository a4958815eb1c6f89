// How changes enter the outbox. Those of transfers need the stream's lock, which keeps one transfer's events in order.
import type { Range } from "../../model/ranges.js";
import type { Row } from "../copy.js";
import type { Sql } from "../database.js";
import type { Fragment } from "../reads/fragments.js";
import { inRange } from "../rows.js";
import type { Stream } from "../streams.js";

const usdOf = (sql: Sql) => sql`trim_scale(r.usd_e8 * 0.00000001)`;

const withNames = (sql: Sql) => sql`
  bridges.transfer_rows r join bridges.streams s on s.id = r.stream_id join bridges.tokens t on t.id = r.token_id`;

/** The row `r` as `/v1/transfers` shows it. */
const dataOf = (sql: Sql, status: Fragment, more = sql``) => sql`json_build_object(
  'id', r.id::text, 'time', to_char(r.ts at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'),
  'bridge', s.bridge, 'chain', s.chain, 'block', case when s.unit = 'block' then r.position end,
  'txHash', bridges.spell(r.tx_hash), 'status', ${status},
  'direction', case when r.is_deposit then 'deposit' else 'withdrawal' end,
  'from', bridges.spell(r.tx_from), 'to', bridges.spell(r.tx_to),
  'token', t.address, 'symbol', t.symbol, 'decimals', t.decimals, 'amount', r.amount::text, 'usd', ${usdOf(sql)}::text,
  'farChain', r.far_chain, 'messageKey', bridges.spell(r.message_key), 'countsAs', r.counts_as,
  'isUsdOnly', r.amount = 0 and coalesce(r.usd_e8, 0) > 0 ${more})`;

const firstWorth = (sql: Sql) => sql`(select min(worth) from bridges.outbox told where told.transfer_id = r.id)`;

const spanOf = (values: readonly number[]): Range => ({
  from: values.reduce((a, b) => Math.min(a, b)),
  to: values.reduce((a, b) => Math.max(a, b)),
});

const isNews = ({ newsFrom }: Stream, position: number) => position >= (newsFrom ?? Infinity);

/** Announces rows that were just copied: all in their blocks but `known`. History costs no statement. */
export async function announceAdded(
  sql: Sql,
  stream: Stream,
  rows: readonly Row[],
  known: readonly { id: string }[] = [],
): Promise<void> {
  const news = rows.filter(({ transfer }) => isNews(stream, transfer.position));
  if (news.length === 0) return;
  const times = spanOf(news.map(({ transfer }) => transfer.time));
  const blocks = spanOf(news.map(({ transfer }) => transfer.position));
  await sql`
    insert into bridges.outbox (type, transfer_id, worth, data)
    select type, r.id, ${usdOf(sql)}, ${dataOf(sql, sql`r.status`)}
    from ${withNames(sql)}, (values (1, 'transfer.created'), (2, 'transfer.finalized')) as steps (step, type)
    where r.stream_id = ${stream.id} and r.ts between to_timestamp(${times.from}) and to_timestamp(${times.to})
      and r.position between ${blocks.from} and ${blocks.to} and r.id <> all(${known.map(({ id }) => id)}::int8[])
      and (r.status = 'finalized' or r.status = 'confirming' and step = 1)
    order by r.position, r.id, step`;
}

const CHANGES = {
  finalized: { status: "finalized", cause: undefined },
  reorged: { status: "reorged", cause: "reorg" },
  dropped: { status: "reorged", cause: "reindex" },
} as const;

/** Announces what is about to happen to the rows in `range` that `which` selects. History costs no statement. */
export async function announce(
  sql: Sql,
  stream: Stream,
  change: keyof typeof CHANGES,
  range: Range,
  which: Fragment = sql`true`,
): Promise<void> {
  if (!isNews(stream, range.to)) return;
  const { status, cause } = CHANGES[change];
  const news = { from: Math.max(range.from, stream.newsFrom ?? 0), to: range.to };
  await sql`
    insert into bridges.outbox (type, transfer_id, worth, data)
    select ${`transfer.${status}`}, r.id, coalesce(${firstWorth(sql)}, ${usdOf(sql)}),
      ${dataOf(sql, sql`${status}::text`, cause ? sql`, 'cause', ${cause}::text` : sql``)}
    from ${withNames(sql)}
    where ${inRange(sql, stream.id, news)} and ${which}
    order by r.position, r.id`;
}

/** Repeats the events of transfers that have just got their first USD value, for filters that they failed without one. */
export async function announcePriced(
  sql: Sql,
  { id }: Stream,
  hours: readonly { hour: number; news: string[] | null }[],
): Promise<void> {
  const ids = hours.flatMap(({ news }) => news ?? []);
  if (ids.length === 0) return;
  const times = spanOf(hours.map(({ hour }) => hour));
  await sql`
    insert into bridges.outbox (event_id, type, transfer_id, worth, data, earlier)
    select o.event_id, o.type, r.id, ${usdOf(sql)}, ${dataOf(sql, sql`o.data->>'status'`)}, o.data
    from ${withNames(sql)} join bridges.outbox o on o.transfer_id = r.id
    where r.stream_id = ${id} and r.id = any(${ids}::int8[])
      and r.ts >= to_timestamp(${times.from}) and r.ts < to_timestamp(${times.to}) + interval '1 hour'
      and r.status <> 'reorged' and r.usd_e8 is not null and ${firstWorth(sql)} is null
    order by o.id`;
}

/** Announces the followed streams that `incidents`, a table of kinds and subjects, shows to have stopped. */
export const announceStalls = (sql: Sql, incidents: Fragment): Fragment => sql`
  insert into bridges.outbox (type, data)
  select 'stream.stalled', json_build_object(
    'bridge', bridge, 'chain', chain, 'cause', i.kind,
    'block', case when unit = 'block' then upper(covered) - 1 end, 'head', case when unit = 'block' then head end)
  from ${incidents} i join bridges.streams on following and (
    i.kind in ('stalled', 'failing') and i.subject = bridge || ' on ' || chain
    or i.kind = 'failing' and unit = 'second' and i.subject = bridge || '''s API'
    or i.kind = 'old-head' and unit = 'block' and i.subject = chain
  )`;
