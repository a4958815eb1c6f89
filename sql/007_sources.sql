-- What sources keep: Bitcoin's pushed blocks, the records of protocols' APIs, and announced transactions.

-- The chain that a relayer has pushed: one unbroken run of blocks for each network. Headers stay for ever.
create table bridges.bitcoin_blocks (
  network text not null,
  height int not null,
  ts timestamptz not null,
  received_at timestamptz not null default now(),
  -- It has had enough confirmations, even if the chain is shorter now.
  was_final boolean not null default false,
  header bytea not null,
  -- The leaves of its merkle tree, end to end. They outlast `raw` in a block that holds a transfer.
  tx_hashes bytea,
  -- Null once it has been kept for long enough.
  raw bytea,
  primary key (network, height)
);
create index on bridges.bitcoin_blocks (received_at) where raw is not null;
create index on bridges.bitcoin_blocks (network, height) where not was_final;

-- Hashes and signatures do not compress.
alter table bridges.bitcoin_blocks alter raw set storage external, alter tx_hashes set storage external;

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
