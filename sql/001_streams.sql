-- Streams: one bridge on one chain, and how far each has been read.

-- Whoever changes a stream's transfers or totals locks its row here, and learns from it all that a writer must know.
create table bridges.streams (
  id int generated always as identity primary key,
  bridge text not null,
  chain text not null,
  -- What its positions count. A stream that is read from a protocol's API counts Unix seconds.
  unit text not null default 'block' check (unit in ('block', 'second')),

  -- Ranges that have been read, those of them that were final when read, and all that may hold rows.
  covered int8multirange not null default '{}',
  settled int8multirange not null default '{}',
  seen int8multirange not null default '{}',
  -- Blocks' fingerprints by position, to find a fork.
  checkpoints jsonb not null default '{}',
  -- Raised by a rewind, a reindex or the start of an import. A write that was fetched under an older one is refused.
  epoch int not null default 0,
  -- The times of the oldest and the newest block that a write has vouched for, and when anything was last written.
  oldest_time timestamptz,
  newest_time timestamptz,
  advanced_at timestamptz,

  -- Raised by every change to the stream's rows, and by those that touch a day before today.
  version int8 not null default 0,
  past_version int8 not null default 0,
  -- The sums of its daily volumes.
  transfer_count int8 not null default 0,
  unpriced_count int8 not null default 0,
  -- When the repricing that follows an override last got further.
  corrected_at timestamptz,
  -- Whether it has a withholding.
  is_withholding boolean not null default false,
  -- Where its imported rows lie, as `Imports` in src/model/imports.ts. Null until something is imported.
  imports jsonb,

  following boolean not null default false,
  -- Where the follower began.
  follow_from int8,
  -- Transfers at or above this position are news, whoever writes them. It is set once, when the stream is first followed.
  news_from int8,
  -- The chain's head, and when the follower last reported it.
  head int8,
  head_time timestamptz,
  polled_at timestamptz,
  -- The highest position that the chain has called final, and when that last rose.
  finalized int8,
  finalized_at timestamptz,

  paused_at timestamptz,
  paused_by text,
  pause_reason text,
  -- Set by `stop`, and cleared by following the stream by name.
  stopped_at timestamptz,

  -- The latest failure. The stream is failing for as long as `failing_since` is set.
  error_kind text,
  error text,
  error_position int8,
  error_at timestamptz,
  failing_since timestamptz,

  unique (bridge, chain)
) with (fillfactor = 50);

-- Each stream's latest errors. One that repeats is counted.
create table bridges.stream_errors (
  stream_id int not null,
  kind text not null,
  message text not null,
  position int8,
  first_at timestamptz not null default clock_timestamp(),
  at timestamptz not null default clock_timestamp(),
  times int not null default 1
);
create unique index on bridges.stream_errors (stream_id, kind, md5(message));
