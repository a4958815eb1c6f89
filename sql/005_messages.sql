-- A stream that is read from a protocol's API counts its positions in Unix seconds.
alter table bridges.streams add column unit text not null default 'block' check (unit in ('block', 'second'));

-- What has been fetched of each API. It is a cache: all of a bridge's streams read it, and it may be emptied.
create table bridges.api_records (
  api text not null,
  id text not null,
  position int8 not null,
  -- The API's head when the record was fetched.
  as_of int8 not null,
  chains text[] not null,
  -- The record's transfers and quarantined legs, by chain, as Node's v8.serialize writes them.
  findings bytea not null,
  primary key (api, id)
);
create index on bridges.api_records (api, position);

-- The seconds whose records were all fetched when they were at least `age` seconds old.
create table bridges.api_listed (
  api text not null,
  age int not null,
  seconds int8multirange not null,
  primary key (api, age)
);

-- Where the walk of an API that takes no times can go on. A null cursor is its end.
create table bridges.api_bookmarks (
  api text not null,
  position int8 not null,
  as_of int8 not null,
  cursor text,
  primary key (api, position)
);

create or replace view bridges.transfers as
select r.id, s.bridge, s.chain, case when s.unit = 'block' then r.position end as block_number,
  bridges.spell(r.tx_hash) as tx_hash, r.ts, r.is_deposit,
  t.address as token, t.symbol, t.decimals, r.amount,
  bridges.spell(r.tx_from) as tx_from, bridges.spell(r.tx_to) as tx_to,
  r.usd_e8 * 0.00000001 as usd_value, split_part(r.status::text, '-', 1) as status,
  r.far_chain, bridges.spell(r.message_key) as message_key, r.counts_as,
  r.amount = 0 and coalesce(r.usd_e8, 0) > 0 as is_usd_only
from bridges.transfer_rows r
join bridges.streams s on s.id = r.stream_id
join bridges.tokens t on t.id = r.token_id
union all
-- A pending transfer has no USD value, and counts as none.
select null, bridge, chain, null, tx_hash, ts, is_deposit, token, symbol, decimals, amount, tx_from, tx_to,
  null, 'pending', far_chain, message_key, 0, false
from bridges.pending_transfers;

create or replace view bridges.coverage as
select s.bridge, s.chain,
  case when s.unit = 'block' then lower(part.positions) end as from_block,
  case when s.unit = 'block' then upper(part.positions) - 1 end as to_block,
  part.settled,
  case when s.unit = 'second' then to_timestamp(lower(part.positions)) end as from_time,
  case when s.unit = 'second' then to_timestamp(upper(part.positions)) end as to_time
from bridges.streams s, lateral (
  select unnest(s.settled), true union all select unnest(s.covered - s.settled), false
) as part (positions, settled);

create or replace view bridges.quarantined as
select q.id, s.bridge, s.chain, case when s.unit = 'block' then q.position end as block_number,
  bridges.spell(q.tx_hash) as tx_hash, q.ts, q.raw, q.error
from bridges.quarantine q
join bridges.streams s on s.id = q.stream_id;
