-- What `import` has taken from a bridges-server's database.

-- The ids of bridges-server's `config`, by which its database is known again.
create table bridges.imported_configs (id uuid primary key);

-- The ids in its `transactions` and `hourly_aggregated` that have been dealt with. They commit with their rows.
create table bridges.imported_transactions (ids int8multirange not null, exclude using gist (ids with &&));
create table bridges.imported_hours (like bridges.imported_transactions including all);

-- An imported sum whose hour has been read in part, as it was imported. Its row holds this less what has been read.
create table bridges.shrunken_sums (
  transfer_id int8 primary key,
  ts timestamptz not null,
  usd_e8 int8,
  stream_id int not null,
  counts_as int not null,
  is_deposit boolean not null
);
create index on bridges.shrunken_sums (stream_id, ts);
