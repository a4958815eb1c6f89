/** The columns and indexes of a bridges-server's database that `import` relies on. */
export const OLD_SCHEMA = `
  create schema bridges;
  create table bridges.config (
    id uuid primary key default gen_random_uuid(), bridge_name varchar not null, chain varchar not null,
    destination_chain varchar, unique (bridge_name, chain)
  );
  create table bridges.transactions (
    id int generated always as identity primary key, bridge_id uuid not null, chain varchar not null, tx_hash varchar,
    ts timestamptz not null, tx_block int, tx_from varchar, tx_to varchar, token varchar not null, amount varchar not null,
    is_deposit boolean not null, is_usd_volume boolean, txs_counted_as int, origin_chain varchar
  );
  create index on bridges.transactions (ts);
  create table bridges.hourly_aggregated (
    id int generated always as identity primary key, bridge_id uuid not null, ts timestamptz not null,
    total_deposited_usd numeric, total_withdrawn_usd numeric, total_deposit_txs int, total_withdrawal_txs int,
    unique (bridge_id, ts)
  );`;
