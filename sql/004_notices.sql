-- Transactions that a front end has announced. No writer of transfers knows of them: a notice gives way
-- to the real transfer because every reader looks for that first.
create table bridges.notices (
  chain text not null,
  tx_hash bytea not null,
  announced_at timestamptz not null default now(),
  expires_at timestamptz not null,
  -- When the chain may be asked about it again. Null once the answer cannot change.
  check_at timestamptz,
  -- The transfers that it should make. Empty until it is known to involve a bridge.
  expected jsonb not null,
  rejection text,
  primary key (chain, tx_hash)
);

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
