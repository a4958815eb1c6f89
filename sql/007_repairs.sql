-- What operators did. An action on a token has no bridge.
create table bridges.actions (
  id int8 generated always as identity primary key,
  at timestamptz not null default clock_timestamp(),
  action text not null,
  bridge text,
  chain text not null,
  detail text,
  actor text not null,
  reason text
);
create index on bridges.actions (at);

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

alter table bridges.streams
  -- Whether it has a withholding. Writers learn that from the lock that they take anyway.
  add is_withholding boolean not null default false,
  -- The highest position that the chain has called final, and when that last rose.
  add finalized int8,
  add finalized_at timestamptz;

-- A row is withheld for as long as one of these holds both its position and its time.
create table bridges.withholdings (
  id int generated always as identity primary key,
  stream_id int not null references bridges.streams,
  positions int8range not null,
  times tstzrange not null,
  at timestamptz not null default now(),
  actor text not null,
  reason text
);
create index on bridges.withholdings (stream_id);

-- Transfers as subscribers know them, from just before a change until it is announced. A withheld one's waits for its release.
create table bridges.told (
  transfer_id int8 primary key,
  ts timestamptz not null,
  stream_id int not null,
  was_withheld boolean not null,
  data json not null
);
create index on bridges.told (stream_id, ts);

-- `price_key` and `decimals` are those in force.
alter table bridges.tokens
  -- Any of priceKey, decimals and isBlocked.
  add override jsonb not null default '{}',
  -- What the chain or the coins API says, to go back to.
  add own_decimals int2,
  -- Raised by every change to `override`. What was priced under an older one is refused.
  add revision int not null default 0,
  -- The revision for which all of the token's hours have been put in `awaited_prices`.
  add reopened int not null default 0;
update bridges.tokens set own_decimals = decimals;
create index on bridges.tokens (id) where revision > 0;

-- The token's revision when it was asked for. An older one counts as never asked.
alter table bridges.prices add revision int not null default 0;

-- Awaited because of an override, so subscribers are told of what changes.
alter table bridges.awaited_prices add is_correction boolean not null default false;
