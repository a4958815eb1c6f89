// How changes enter the outbox. Those of transfers need the stream's lock, which keeps one transfer's events in order.
import { type Range, spanOf } from "../../model/ranges.js";
import type { Row } from "../copy.js";
import type { Sql } from "../database.js";
import type { Fragment } from "../reads/fragments.js";
import { COUNTED, inRange, inTimes, isImported, WITHHELD } from "../rows.js";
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
  'isUsdOnly', r.amount = 0 and coalesce(r.usd_e8, 0) > 0, 'isImported', false, 'isHourlySum', false ${more})`;

/** What filters have taken the transfer to be worth. Only a correction raises it, and nothing lowers it. */
const knownWorth = (sql: Sql, id = sql`r.id`) =>
  sql`(select max(worth) from bridges.outbox sent where sent.transfer_id = ${id})`;

export const isNews = ({ newsFrom }: Stream, position: number): boolean => position >= (newsFrom ?? Infinity);

/** Subscribers never hear of imported rows, wherever they lie. */
const areNews = (sql: Sql, newsFrom: number) => sql`r.position >= ${newsFrom} and not ${isImported(sql)}`;

/** An hour in which rows changed, with the ids of those that are news. */
export interface Touched {
  hour: number;
  news: string[] | null;
}

/** Announces, of the rows that `which` selects and subscribers have never heard of, those that count. */
export async function announceFirst(sql: Sql, which: Fragment): Promise<void> {
  await sql`
    insert into bridges.outbox (type, transfer_id, worth, data)
    select type, r.id, ${usdOf(sql)}, ${dataOf(sql, sql`r.status`)}
    from ${withNames(sql)}, (values (1, 'transfer.created'), (2, 'transfer.finalized')) as steps (step, type)
    where ${which} and not ${isImported(sql)} and (r.status = 'finalized' or r.status = 'confirming' and step = 1)
    order by r.position, r.id, step`;
}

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
  await announceFirst(
    sql,
    sql`${inTimes(sql, stream.id, times)} and r.position between ${blocks.from} and ${blocks.to}
      and r.id <> all(${known.map(({ id }) => id)}::int8[])`,
  );
}

/** Announces the status that the news among the rows that `which` selects is about to have. */
async function announce(
  sql: Sql,
  { newsFrom }: Stream,
  status: "finalized" | "reorged" | "withheld",
  which: Fragment,
): Promise<void> {
  if (newsFrom === undefined) return;
  await sql`
    insert into bridges.outbox (type, transfer_id, worth, data)
    select ${`transfer.${status}`}, r.id, coalesce(${knownWorth(sql)}, ${usdOf(sql)}),
      ${dataOf(sql, sql`${status}::text`, status === "reorged" ? sql`, 'cause', 'reorg'` : sql``)}
    from ${withNames(sql)}
    where ${which} and ${areNews(sql, newsFrom)}
    order by r.position, r.id`;
}

export async function announceFinalized(sql: Sql, stream: Stream, range: Range): Promise<void> {
  if (!isNews(stream, range.to)) return;
  await announce(sql, stream, "finalized", sql`${inRange(sql, stream.id, range)} and r.status = 'confirming'`);
}

/** Of a withheld transfer's reorg, subscribers hear only if they had heard of the transfer. */
export async function announceReorged(
  sql: Sql,
  stream: Stream,
  range: Range,
  rows: readonly { id: string }[],
): Promise<void> {
  if (!isNews(stream, range.to)) return;
  const ids = sql`any(${rows.map(({ id }) => id)}::int8[])`;
  const isKnown = sql`(r.status in ${sql.unsafe(COUNTED)} or exists (select from bridges.told where transfer_id = r.id))`;
  await announce(sql, stream, "reorged", sql`${inRange(sql, stream.id, range)} and r.id = ${ids} and ${isKnown}`);
  if (stream.isWithholding) await sql`delete from bridges.told where transfer_id = ${ids}`;
}

export async function announceWithheld(sql: Sql, stream: Stream, which: Fragment): Promise<void> {
  await noteTold(sql, stream, which, { wasWithheld: true });
  await announce(sql, stream, "withheld", which);
}

/**
 * Notes how subscribers know the rows that `which` selects, before a change that `announceChanges` will tell of.
 * `asSent` takes that from each one's last event, and leaves out those whose events are no longer kept.
 */
export async function noteTold(
  sql: Sql,
  { newsFrom }: Stream,
  which: Fragment,
  { wasWithheld = false, asSent = false } = {},
): Promise<void> {
  if (newsFrom === undefined) return;
  const lastSent = sql`(
    select coalesce(data->'after', data) from bridges.outbox where transfer_id = r.id order by id desc limit 1
  )`;
  await sql`
    insert into bridges.told (transfer_id, ts, stream_id, was_withheld, data)
    select * from (
      select r.id, r.ts, r.stream_id, ${wasWithheld}::boolean, ${asSent ? lastSent : dataOf(sql, sql`r.status`)} as data
      from ${withNames(sql)}
      where ${which} and ${areNews(sql, newsFrom)} and r.status in ${sql.unsafe(COUNTED)}
    ) known where data is not null`;
}

/** Tells what became of the noted transfers of these times. Those that are still withheld stay noted. */
export async function announceChanges(sql: Sql, { id, newsFrom }: Stream, times: Range): Promise<void> {
  if (newsFrom === undefined) return;
  await sql`
    with changes as materialized (
      select n.transfer_id, n.ts, n.was_withheld, n.data as before, present.data as after,
        greatest(coalesce(${knownWorth(sql, sql`n.transfer_id`)}, (n.data->>'usd')::numeric), (present.data->>'usd')::numeric) as worth
      from bridges.told n left join lateral (
        select r.status, ${dataOf(sql, sql`r.status`)} as data from ${withNames(sql)}
        where (r.stream_id, r.ts, r.id) = (n.stream_id, n.ts, n.transfer_id) offset 0
      ) present on true
      where n.stream_id = ${id} and n.ts between to_timestamp(${times.from}) and to_timestamp(${times.to})
        and (present.status is null or present.status not in ${sql.unsafe(WITHHELD)})
    ),
    done as (delete from bridges.told where transfer_id in (select transfer_id from changes))
    insert into bridges.outbox (type, transfer_id, worth, data)
    select type, transfer_id, worth, data
    from changes, lateral (values
      (1, 'transfer.corrected', before::jsonb - 'status' is distinct from after::jsonb - 'status', json_build_object(
        'id', before->'id', 'bridge', before->'bridge', 'chain', before->'chain', 'before', before, 'after', after
      )),
      (2, 'transfer.released', was_withheld and after is not null, after),
      (3, 'transfer.finalized', before->>'status' = 'confirming' and after->>'status' = 'finalized', after)
    ) as steps (step, type, is_due, data)
    where is_due
    order by ts, transfer_id, step`;
}

/** Repeats the events of transfers that have just got their first USD value, for filters that they failed without one. */
export async function announcePriced(sql: Sql, { id }: Stream, hours: readonly Touched[]): Promise<void> {
  const ids = hours.flatMap(({ news }) => news ?? []);
  if (ids.length === 0) return;
  const times = spanOf(hours.map(({ hour }) => hour));
  await sql`
    insert into bridges.outbox (event_id, type, transfer_id, worth, data, earlier)
    select o.event_id, o.type, r.id, ${usdOf(sql)}, ${dataOf(sql, sql`o.data->>'status'`)}, o.data
    from ${withNames(sql)} join bridges.outbox o on o.transfer_id = r.id
    where r.stream_id = ${id} and r.id = any(${ids}::int8[])
      and r.ts >= to_timestamp(${times.from}) and r.ts < to_timestamp(${times.to}) + interval '1 hour'
      and r.status in ${sql.unsafe(COUNTED)} and r.usd_e8 is not null and ${knownWorth(sql)} is null
      and o.type <> 'transfer.corrected'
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
