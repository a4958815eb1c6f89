-- What `import` has taken from a bridges-server's database.

-- The ids of bridges-server's `config`, by which its database is known again.
create table bridges.imported_configs (id uuid primary key);

-- The ids in its `transactions` and `hourly_aggregated` that have been dealt with. They commit with their rows.
create table bridges.imported_transactions (ids int8multirange not null, exclude using gist (ids with &&));
create table bridges.imported_hours (like bridges.imported_transactions including all);
