-- Hashes and addresses are stored as a tag and a body: 0 for hex that is spelled with "0x", 1 for text.
create function bridges.spell(value bytea) returns text language sql stable parallel safe
return case get_byte(value, 0)
  when 0 then '0x' || encode(substr(value, 2), 'hex')
  else convert_from(substr(value, 2), 'UTF8')
end;

-- What the lookup indexes hold of a hash or address. The end, because vanity addresses share their start.
create function bridges.tail(value bytea) returns bytea language sql immutable parallel safe
return substr(value, length(value) - 5);

-- A `withheld` row is finalized when it is released, and a `withheld-confirming` one is confirming.
create type bridges.status as enum ('pending', 'confirming', 'finalized', 'reorged', 'withheld', 'withheld-confirming');

create table bridges.streams (
  id int generated always as identity primary key,
  bridge text not null,
  chain text not null,
  -- Ranges that have been read, those of them that were final when read, and all that may hold rows.
  covered int8multirange not null default '{}',
  settled int8multirange not null default '{}',
  seen int8multirange not null default '{}',
  -- Blocks' fingerprints by position, to find a fork.
  checkpoints jsonb not null default '{}',
  -- Raised by a rewind or a reindex. A write that was fetched under an older one is refused.
  epoch int not null default 0,
  -- Raised by every change to the stream's rows, and by those that touch a day before today.
  version int8 not null default 0,
  past_version int8 not null default 0,
  -- The sums of its daily volumes.
  transfer_count int8 not null default 0,
  unpriced_count int8 not null default 0,
  -- Where the follower began.
  follow_from int8,
  following boolean not null default false,
  -- The chain's head, and when the follower last reported it.
  head int8,
  head_time timestamptz,
  polled_at timestamptz,
  -- The time of the newest block that was read, and when anything was last written.
  newest_time timestamptz,
  advanced_at timestamptz,
  paused_at timestamptz,
  paused_by text,
  pause_reason text,
  -- The latest failure. The stream is failing for as long as `failing_since` is set.
  error_kind text,
  error text,
  error_position int8,
  error_at timestamptz,
  failing_since timestamptz,
  unique (bridge, chain)
) with (fillfactor = 50);

create table bridges.tokens (
  id int generated always as identity primary key,
  chain text not null,
  address text not null,
  -- The coins API's key for its price, such as "ethereum:0x…".
  price_key text not null,
  symbol text,
  decimals int2,
  unique (chain, address)
);

-- No foreign keys and no unique key: a writer holds its stream's lock instead.
create table bridges.transfer_rows (
  id int8 generated always as identity (cache 1000),
  ts timestamptz not null,
  position int8 not null,
  -- The block's hash, folded to 8 bytes.
  fingerprint int8,
  -- In hundred-millionths of a dollar.
  usd_e8 int8,
  stream_id int not null,
  token_id int not null,
  origin int not null,
  ordinal int not null,
  counts_as int not null,
  status bridges.status not null,
  is_deposit boolean not null,
  amount numeric not null,
  tx_hash bytea not null,
  tx_from bytea,
  tx_to bytea,
  message_key bytea,
  far_chain text
) partition by range (ts);

create index on bridges.transfer_rows (ts);
create index on bridges.transfer_rows (stream_id, ts);
create index on bridges.transfer_rows (ts) where status <> 'finalized';
-- A hash index costs half as much to fill, but cannot bear the repeats that addresses have.
create index on bridges.transfer_rows using hash (bridges.tail(tx_hash));
create index on bridges.transfer_rows (bridges.tail(tx_from));
-- Most people bridge to themselves.
create index on bridges.transfer_rows (bridges.tail(tx_to)) where tx_to is distinct from tx_from;

-- One row for each day on which a stream has had a transfer.
create table bridges.stream_days (
  stream_id int not null references bridges.streams,
  day timestamptz not null,
  -- Bounds on the day's rows, reorged ones too. They lead from a range of blocks to the index on time.
  first_position int8 not null,
  last_position int8 not null,
  -- True until the daily rollup has built the day's address totals, and again after any change.
  changed boolean not null default true,
  primary key (stream_id, day)
);
create index on bridges.stream_days (day) where changed;

-- Sums over confirming and finalized rows. `period` is the start of the hour, or of the day.
create table bridges.hourly_volumes (
  period timestamptz not null,
  stream_id int not null,
  token_id int not null,
  transfers int8 not null,
  -- Transfers with no USD value, and rows worth more than $10,000.
  unpriced int8 not null,
  large int8 not null,
  is_deposit boolean not null,
  amount numeric not null,
  usd numeric not null,
  primary key (stream_id, period, token_id, is_deposit)
);
create index on bridges.hourly_volumes (period);

create table bridges.daily_volumes (like bridges.hourly_volumes including all);

-- By the sender of a deposit and the recipient of a withdrawal. Valid only for days that are not `changed`.
create table bridges.daily_addresses (
  day timestamptz not null,
  stream_id int not null,
  transfers int8 not null,
  is_deposit boolean not null,
  address bytea not null,
  usd numeric not null
);
create index on bridges.daily_addresses (day, stream_id);

-- No row: never asked. A null price: the service has none that can be used.
create table bridges.prices (
  token_id int not null references bridges.tokens,
  hour timestamptz not null,
  price float8,
  -- When the service recorded that price.
  quoted_at timestamptz,
  is_final boolean not null,
  primary key (token_id, hour)
);

-- Hours of rows that were written without a final price.
create table bridges.awaited_prices (
  stream_id int not null,
  token_id int not null,
  hour timestamptz not null,
  -- Set while some of the rows have had no answer at all, not even a provisional one.
  unanswered_since timestamptz,
  primary key (stream_id, token_id, hour)
);
create index on bridges.awaited_prices (stream_id) where unanswered_since is not null;

create table bridges.quarantine (
  id int8 generated always as identity primary key,
  stream_id int not null references bridges.streams,
  position int8 not null,
  fingerprint int8,
  ts timestamptz not null,
  tx_hash bytea not null,
  origin int not null,
  ordinal int not null,
  raw jsonb not null,
  error text not null
);
create index on bridges.quarantine (stream_id, position);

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

create view bridges.transfers as
select r.id, s.bridge, s.chain, r.position as block_number, bridges.spell(r.tx_hash) as tx_hash, r.ts, r.is_deposit,
  t.address as token, t.symbol, t.decimals, r.amount,
  bridges.spell(r.tx_from) as tx_from, bridges.spell(r.tx_to) as tx_to,
  r.usd_e8 * 0.00000001 as usd_value, r.status::text as status,
  r.far_chain, bridges.spell(r.message_key) as message_key, r.counts_as
from bridges.transfer_rows r
join bridges.streams s on s.id = r.stream_id
join bridges.tokens t on t.id = r.token_id;

create view bridges.volumes as
select s.bridge, s.chain, v.period as day,
  coalesce(sum(v.usd) filter (where v.is_deposit), 0) as deposit_usd,
  coalesce(sum(v.usd) filter (where not v.is_deposit), 0) as withdraw_usd,
  coalesce(sum(v.transfers) filter (where v.is_deposit), 0)::int8 as deposit_txs,
  coalesce(sum(v.transfers) filter (where not v.is_deposit), 0)::int8 as withdraw_txs,
  sum(v.unpriced)::int8 as unpriced_txs
from bridges.daily_volumes v
join bridges.streams s on s.id = v.stream_id
group by s.bridge, s.chain, v.period;

create view bridges.coverage as
select s.bridge, s.chain, lower(part.blocks) as from_block, upper(part.blocks) - 1 as to_block, part.settled
from bridges.streams s, lateral (
  select unnest(s.settled), true union all select unnest(s.covered - s.settled), false
) as part (blocks, settled);

create view bridges.quarantined as
select q.id, s.bridge, s.chain, q.position as block_number, bridges.spell(q.tx_hash) as tx_hash, q.ts, q.raw, q.error
from bridges.quarantine q
join bridges.streams s on s.id = q.stream_id;
