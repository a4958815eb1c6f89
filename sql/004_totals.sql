-- Totals. They change in the transaction that changes their rows.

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
