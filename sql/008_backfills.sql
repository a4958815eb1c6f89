-- Backfills, and the calls that are made and allowed.

-- The calls that one command may still make, on all of its chains together.
create table bridges.budgets (
  id int generated always as identity primary key,
  calls_left int8 not null
);

create table bridges.backfills (
  number int generated always as identity primary key,
  workflow_id text not null,
  -- The chain, the bridges and the bounds.
  request jsonb not null,
  started_by text not null,
  started_at timestamptz not null default now(),
  calls int8 not null default 0,
  budget int references bridges.budgets,
  -- When a worker last worked on it, and the failure that it is waiting out.
  tried_at timestamptz,
  error text,
  failing_since timestamptz,
  ended_at timestamptz,
  outcome text,
  -- Its workflow's last status.
  status jsonb
);
create index on bridges.backfills (workflow_id) where ended_at is null;

-- When the endpoints of a setting may next be called, by any process.
create unlogged table bridges.ceilings (
  name text primary key,
  free_at timestamptz not null
);

-- RPC traffic by day, as workers report it.
create table bridges.rpc_usage (
  day timestamptz not null,
  chain text not null,
  -- Empty for calls that serve a whole chain.
  bridge text not null,
  method text not null,
  calls int8 not null,
  errors int8 not null,
  primary key (day, chain, bridge, method)
);
