-- Journeys: deposits joined to their payouts, shortly after both are stored.

-- Hours whose rows changed since they were joined. Writers only add to it, so they never wait for the joiner.
create table bridges.unjoined_hours (
  hour timestamptz not null,
  marked_at timestamptz not null default now(),
  stream_id int not null,
  -- Near the chain's head, as opposed to history.
  is_live boolean not null
);
create index on bridges.unjoined_hours (is_live, marked_at);

-- The confirming and finalized rows that have a message key. Indexing them here spares `transfer_rows` an index.
create table bridges.legs (
  id int8 not null,
  ts timestamptz not null,
  -- A deposit's mate is its first payout. Every payout's mate is its deposit.
  mate_id int8,
  mate_ts timestamptz,
  mate_stream_id int,
  stream_id int not null,
  -- A digest of the bridge and the message key.
  key uuid not null,
  is_deposit boolean not null,
  far_chain text,
  primary key (stream_id, ts, id)
);
create index on bridges.legs (key);
create index on bridges.legs (ts) where is_deposit and mate_id is null;

-- Sums by the chain at the other end: of deposits that were not refunded, and of the withdrawals whose deposit is not stored.
create table bridges.hourly_routes (
  period timestamptz not null,
  transfers int8 not null,
  unpriced int8 not null,
  stream_id int not null,
  token_id int not null,
  is_deposit boolean not null,
  far_chain text not null,
  amount numeric not null,
  usd numeric not null,
  -- How long each of the joined deposits took.
  seconds int[] not null
);
create index on bridges.hourly_routes (stream_id, period);
create index on bridges.hourly_routes (period);
