-- Events, and the subscribers that they go to.

create table bridges.outbox (
  id int8 generated always as identity primary key,
  -- Given after the commit, with no gaps. Readers use only this: a lower `id` may commit after a higher one.
  seq int8,
  event_id uuid not null default gen_random_uuid(),
  at timestamptz not null default clock_timestamp(),
  type text not null,
  transfer_id int8,
  -- The first USD value that the transfer had. Filters use it, so that a changing price cannot split its events.
  worth numeric,
  data json not null,
  -- On an event that is repeated because its price came late: the data that it had the first time.
  earlier json
);
create unique index on bridges.outbox (seq) where seq is not null;
create index on bridges.outbox (id) where seq is null;
-- Leads to a transfer's last event. Without `id`, PostgreSQL may walk back through the whole outbox for it.
create index on bridges.outbox (transfer_id, id);
create index on bridges.outbox (at);

-- One row. The outbox holds the events after `pruned`, up to `last`.
create table bridges.outbox_bounds (
  last int8 not null,
  pruned int8 not null,
  -- The time of the newest event that was pruned.
  pruned_time timestamptz
);
insert into bridges.outbox_bounds values (0, 0);

-- Numbers committed events, and returns the last number. The lock makes all callers one sequencer.
-- Its plans are kept, and one made while the outbox was small would scan it all.
create function bridges.sequence_outbox(most int) returns int8 language plpgsql set enable_seqscan = off as $$
declare
  base int8;
  numbered int8;
begin
  if not exists (select from bridges.outbox where seq is null) then
    return (select last from bridges.outbox_bounds);
  end if;
  select last into base from bridges.outbox_bounds for update;
  update bridges.outbox o set seq = base + fresh.place
  from (
    select id, row_number() over (order by id) as place
    from (select id from bridges.outbox where seq is null order by id limit most) ids
  ) fresh
  where o.id = fresh.id and o.seq is null;
  get diagnostics numbered = row_count;
  update bridges.outbox_bounds set last = base + numbered;
  return base + numbered;
end $$;
-- Analysts may enter the schema, and everyone may call a new function.
revoke execute on function bridges.sequence_outbox from public;

-- Transfers as subscribers know them, from just before a change until it is announced. A withheld one's waits for its release.
create table bridges.told (
  transfer_id int8 primary key,
  ts timestamptz not null,
  stream_id int not null,
  was_withheld boolean not null,
  data json not null
);
create index on bridges.told (stream_id, ts);

-- Webhooks.
create table bridges.subscriptions (
  id text primary key,
  -- A wallet's address, or null for the operator.
  owner text,
  url text not null,
  description text,
  filter jsonb not null,
  secret text not null,
  old_secret text,
  old_secret_until timestamptz,
  created_at timestamptz not null default now(),
  disabled_at timestamptz,
  -- Null if its owner disabled it.
  failure text,
  -- How far it has come in the outbox, and which events up to there it is still owed.
  place jsonb not null,
  -- Raised by every change that its owner makes. A place that was reached under an older one is refused.
  revision int not null default 0,
  -- When its workflow last showed that it runs.
  walked_at timestamptz
) with (fillfactor = 50);

-- Each request to a webhook's endpoint.
create table bridges.attempts (
  id int8 generated always as identity,
  at timestamptz not null,
  subscription_id text not null,
  event_id uuid not null,
  type text not null,
  duration_ms int not null,
  -- Null if there was no reply.
  status int2,
  -- Null for a success.
  error text,
  primary key (subscription_id, id)
);
create index on bridges.attempts (at);

-- Handed to wallets that sign in, and good for one use.
create table bridges.nonces (nonce text primary key, expires_at timestamptz not null);
create index on bridges.nonces (expires_at);
