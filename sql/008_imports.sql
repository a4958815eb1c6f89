-- An imported row has the ordinal -1, or -2 if it is the sum of an hour, and the position -1 if its time places it.
-- So the rows that sources write are no wider for it.

-- Null until something is imported. Writers get it from the lock that they take anyway.
alter table bridges.streams add imports jsonb;

-- Null for a day whose rows have no position.
alter table bridges.stream_days alter first_position drop not null, alter last_position drop not null;

-- The ids of bridges-server's `config`, by which its database is known again.
create table bridges.imported_configs (id uuid primary key);

-- The ids in its `transactions` and `hourly_aggregated` that have been dealt with. They commit with their rows.
create table bridges.imported_transactions (ids int8multirange not null, exclude using gist (ids with &&));
create table bridges.imported_hours (like bridges.imported_transactions including all);

create or replace view bridges.transfers as
select r.id, s.bridge, s.chain, case when s.unit = 'block' then nullif(r.position, -1) end as block_number,
  bridges.spell(r.tx_hash) as tx_hash, r.ts, r.is_deposit,
  t.address as token, t.symbol, t.decimals, r.amount,
  bridges.spell(r.tx_from) as tx_from, bridges.spell(r.tx_to) as tx_to,
  r.usd_e8 * 0.00000001 as usd_value, split_part(r.status::text, '-', 1) as status,
  r.far_chain, bridges.spell(r.message_key) as message_key, r.counts_as,
  r.amount = 0 and coalesce(r.usd_e8, 0) > 0 as is_usd_only,
  r.ordinal < 0 as is_imported, r.ordinal = -2 as is_hourly_sum
from bridges.transfer_rows r
join bridges.streams s on s.id = r.stream_id
join bridges.tokens t on t.id = r.token_id
union all
-- A pending transfer has no USD value, and counts as none.
select null, bridge, chain, null, tx_hash, ts, is_deposit, token, symbol, decimals, amount, tx_from, tx_to,
  null, 'pending', far_chain, message_key, 0, false, false, false
from bridges.pending_transfers;
