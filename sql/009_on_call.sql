-- What on-call is told, and what on-call does.

-- Troubles, from when they are noticed until they end.
create table bridges.incidents (
  id int8 generated always as identity primary key,
  kind text not null,
  subject text not null,
  message text not null,
  opened_at timestamptz not null default now(),
  closed_at timestamptz,
  -- How much of it on-call has been told.
  told text not null default 'nothing' check (told in ('nothing', 'opened', 'closed'))
);
create unique index on bridges.incidents (kind, subject) where closed_at is null;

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
