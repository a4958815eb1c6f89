import { type Checkpoint, fingerprintOf, redundant } from "../model/checkpoints.js";
import { Fault, type FaultKind } from "../model/fault.js";
import type { Imports } from "../model/imports.js";
import type { Range } from "../model/ranges.js";
import { type Coverage, type Mark, spellStream, type StreamKey, type Unit } from "../model/stream.js";
import type { Sql } from "./database.js";

/** A stream as it was when it was loaded or last written. */
export interface Stream extends StreamKey, Coverage {
  id: number;
  unit: Unit;
  /** Newest first. */
  checkpoints: Checkpoint[];
  epoch: number;
  version: string;
  followFrom: number | undefined;
  /** Transfers at or above it are announced to subscribers. Undefined until the stream is first followed. */
  newsFrom: number | undefined;
  isPaused: boolean;
  /** Whether some range of it is withheld. */
  isWithholding: boolean;
  /** Undefined where nothing was ever imported. */
  imports: Imports | undefined;
}

interface StreamRow extends StreamKey {
  id: number;
  unit: Unit;
  covered: string;
  settled: string;
  seen: string;
  checkpoints: Record<string, string>;
  epoch: number;
  version: string;
  followFrom: string | null;
  newsFrom: string | null;
  isPaused: boolean;
  isWithholding: boolean;
  imports: Imports | null;
}

export const parseRanges = (multirange: string): Range[] =>
  [...multirange.matchAll(/\[(\d+),(\d+)\)/g)].map(([, from, end]) => ({ from: Number(from), to: Number(end) - 1 }));

export const multirange = (sql: Sql, { from, to }: Range) =>
  sql`${from <= to ? `{[${from},${to}]}` : "{}"}::text::int8multirange`;

const columns = (sql: Sql) =>
  sql`id, bridge, chain, unit, covered, settled, seen, checkpoints, epoch, version, follow_from, news_from, paused_at is not null as is_paused, is_withholding, imports`;

const streamOf = (row: StreamRow): Stream => ({
  ...row,
  covered: parseRanges(row.covered),
  settled: parseRanges(row.settled),
  seen: parseRanges(row.seen),
  checkpoints: Object.entries(row.checkpoints)
    .map(([position, fingerprint]) => ({ position: Number(position), fingerprint: BigInt(fingerprint) }))
    .sort((a, b) => b.position - a.position),
  followFrom: row.followFrom === null ? undefined : Number(row.followFrom),
  newsFrom: row.newsFrom === null ? undefined : Number(row.newsFrom),
  imports: row.imports ?? undefined,
});

export const among = (sql: Sql, keys: readonly StreamKey[]) =>
  sql`(bridge, chain) in (select * from unnest(${keys.map(({ bridge }) => bridge)}::text[], ${keys.map(({ chain }) => chain)}::text[]))`;

export async function ensureStreams(sql: Sql, keys: readonly StreamKey[]): Promise<void> {
  await sql`
    insert into bridges.streams (bridge, chain)
    select * from unnest(${keys.map(({ bridge }) => bridge)}::text[], ${keys.map(({ chain }) => chain)}::text[]) as k(bridge, chain)
    where not exists (select from bridges.streams s where (s.bridge, s.chain) = (k.bridge, k.chain))
    order by 1, 2
    on conflict do nothing`;
}

export async function findStream(sql: Sql, key: StreamKey): Promise<Stream | undefined> {
  const [row] = await sql<StreamRow[]>`
    select ${columns(sql)} from bridges.streams where bridge = ${key.bridge} and chain = ${key.chain}`;
  return row && streamOf(row);
}

export async function loadStream(sql: Sql, key: StreamKey): Promise<Stream> {
  const stream = await findStream(sql, key);
  if (stream) return stream;
  await ensureStreams(sql, [key]);
  return loadStream(sql, key);
}

/** Loads a stream that is to be read by `unit`. Positions that are in use cannot change their meaning. */
export async function loadStreamBy(sql: Sql, key: StreamKey, unit: Unit): Promise<Stream> {
  const stream = await loadStream(sql, key);
  if (stream.unit === unit) return stream;
  const { count } = await sql`
    update bridges.streams set unit = ${unit}, follow_from = case when unit = ${unit} then follow_from end
    where id = ${stream.id} and (unit = ${unit} or isempty(seen))`;
  if (count > 0) return loadStream(sql, key);
  throw new Fault(
    "misconfigured",
    `${spellStream(key)} is stored by the ${stream.unit}, and its adapter now reads by the ${unit}. Give the adapter a new name.`,
  );
}

/** Whoever changes a stream's rows or totals holds this until the transaction ends. */
export async function lockStream(sql: Sql, id: number): Promise<Stream> {
  const [row] = await sql<[StreamRow]>`select ${columns(sql)} from bridges.streams where id = ${id} for no key update`;
  return streamOf(row);
}

interface Advance {
  range: Range;
  finalized: number;
  last: Mark | undefined;
}

/**
 * Records a range as read, and takes the stream's lock. With `ifUntouched`, it does so only if the stream has
 * not been paused, rewound or written in that range since it was loaded, and otherwise returns undefined.
 */
export async function cover(
  sql: Sql,
  stream: Stream,
  { range, finalized, last }: Advance,
  { ifUntouched = false, evenIfPaused = false } = {},
): Promise<Stream | undefined> {
  const added = last ? [{ position: last.position, fingerprint: fingerprintOf(last.hash) }] : [];
  const all = [...stream.checkpoints.filter(({ position }) => position !== last?.position), ...added];
  const dropped = redundant(all.sort((a, b) => b.position - a.position)).map(({ position }) => String(position));
  const checkpoint = Object.fromEntries(added.map(({ position, fingerprint }) => [position, String(fingerprint)]));
  const read = multirange(sql, range);
  const [row] = await sql<StreamRow[]>`
    update bridges.streams set
      covered = covered + ${read},
      seen = seen + ${read},
      settled = settled + ${multirange(sql, { from: range.from, to: Math.min(range.to, finalized) })},
      checkpoints = (checkpoints || ${sql.json(checkpoint)}::jsonb) - ${dropped}::text[],
      newest_time = greatest(newest_time, to_timestamp(${last?.time ?? null})),
      oldest_time = least(oldest_time, to_timestamp(${last?.time ?? null})),
      advanced_at = now(),
      finalized = greatest(finalized, ${finalized}::int8),
      finalized_at = case when finalized >= ${finalized}::int8 then finalized_at else now() end,
      -- New blocks do not end a failure to read older ones again.
      failing_since = case when following and (covered - settled - ${read}) @> error_position then failing_since end
    where id = ${stream.id} and (
      not ${ifUntouched}::boolean
      or epoch = ${stream.epoch} and not seen && ${read} and (paused_at is null or ${evenIfPaused}::boolean)
    )
    returning ${columns(sql)}`;
  return row && streamOf(row);
}

/** Forgets that anything above `position` was read, and refuses the writes that are under way. */
export async function uncoverAbove(sql: Sql, id: number, position: number): Promise<Stream> {
  const kept = multirange(sql, { from: 0, to: position });
  const [row] = await sql<[StreamRow]>`
    update bridges.streams set
      covered = covered * ${kept},
      settled = settled * ${kept},
      checkpoints = (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(checkpoints) where key::int8 <= ${position}),
      epoch = epoch + 1
    where id = ${id}
    returning ${columns(sql)}`;
  return streamOf(row);
}

/** Shows that a worker is at work on the stream, though it has nothing to write yet. */
export async function reportWork(sql: Sql, id: number): Promise<void> {
  await sql`update bridges.streams set advanced_at = now() where id = ${id}`;
}

export async function raiseEpoch(sql: Sql, id: number): Promise<void> {
  await sql`update bridges.streams set epoch = epoch + 1 where id = ${id}`;
}

/** `isCaughtUp` also ends a failure, since a chain may make no new block to write. */
export async function reportHead(sql: Sql, id: number, head: Mark, isCaughtUp: boolean): Promise<void> {
  await sql`
    update bridges.streams set head = ${head.position}, head_time = to_timestamp(${head.time}), polled_at = now(),
      failing_since = case when not ${isCaughtUp}::boolean then failing_since end
    where id = ${id}`;
}

interface Failure {
  kind: FaultKind;
  message: string;
  position: number | undefined;
}

/** Of each stream's distinct errors, the log keeps this many. */
export const ERRORS_KEPT = 20;

export async function reportFailure(
  sql: Sql,
  { bridge, chain }: StreamKey,
  { kind, message, position }: Failure,
): Promise<void> {
  await sql`
    with failed as (
      update bridges.streams set error_kind = ${kind}, error = ${message}, error_position = ${position ?? null},
        error_at = now(), failing_since = coalesce(failing_since, now())
      where bridge = ${bridge} and chain = ${chain}
      returning id
    ),
    forgotten as (
      delete from bridges.stream_errors where ctid = any(array(
        select ctid from bridges.stream_errors
        where stream_id = (table failed) and (kind, message) <> (${kind}, ${message})
        order by at desc offset ${ERRORS_KEPT - 1}
      ))
    )
    insert into bridges.stream_errors as e (stream_id, kind, message, position)
    select id, ${kind}, ${message}, ${position ?? null}::int8 from failed
    on conflict (stream_id, kind, md5(message)) do update
      set at = excluded.at, position = excluded.position, times = e.times + 1`;
}
