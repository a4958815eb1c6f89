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
