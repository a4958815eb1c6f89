-- The views. Analysts read those from `transfers` on. Their role belongs to the server and not to this
-- database, so `migrate` makes it and its grants on every run.

-- Notices whose transaction is still to be stored.
create view bridges.open_notices as
select * from bridges.notices n
where expires_at > now() and rejection is null and not exists (
  select from bridges.transfer_rows r join bridges.streams s on s.id = r.stream_id
  where bridges.tail(r.tx_hash) = bridges.tail(n.tx_hash) and r.tx_hash = n.tx_hash and s.chain = n.chain
  -- Keeps PostgreSQL on the index of hashes, however many notices there are.
  offset 0
);

create view bridges.pending_transfers as
select e.bridge, n.chain, bridges.spell(n.tx_hash) as tx_hash, n.announced_at as ts, e."isDeposit" as is_deposit,
  e.token, t.symbol, t.decimals, e.amount, e."from" as tx_from, e."to" as tx_to,
  e."farChain" as far_chain, e."messageKey" as message_key
from bridges.open_notices n
cross join jsonb_to_recordset(n.expected) as e (
  bridge text, "isDeposit" boolean, token text, amount numeric, "from" text, "to" text, "farChain" text, "messageKey" text
)
left join bridges.tokens t on (t.chain, t.address) = (n.chain, e.token);

create view bridges.transfers as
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
select s.bridge, s.chain,
  case when s.unit = 'block' then lower(part.positions) end as from_block,
  case when s.unit = 'block' then upper(part.positions) - 1 end as to_block,
  part.settled,
  case when s.unit = 'second' then to_timestamp(lower(part.positions)) end as from_time,
  case when s.unit = 'second' then to_timestamp(upper(part.positions)) end as to_time
from bridges.streams s, lateral (
  select unnest(s.settled), true union all select unnest(s.covered - s.settled), false
) as part (positions, settled);

create view bridges.quarantined as
select q.id, s.bridge, s.chain, case when s.unit = 'block' then q.position end as block_number,
  bridges.spell(q.tx_hash) as tx_hash, q.ts, q.raw, q.error
from bridges.quarantine q
join bridges.streams s on s.id = q.stream_id;
