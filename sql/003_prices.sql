-- Tokens and their hourly prices.

create table bridges.tokens (
  id int generated always as identity primary key,
  chain text not null,
  address text not null,
  symbol text,
  -- Those in force. The key is the coins API's, such as "ethereum:0x…".
  price_key text not null,
  decimals int2,
  -- What the chain or the coins API says, to go back to.
  own_decimals int2,
  -- What an operator has said: any of priceKey, decimals and isBlocked.
  override jsonb not null default '{}',
  -- Raised by every change to `override`. What was priced under an older one is refused.
  revision int not null default 0,
  -- The revision for which all of the token's hours have been put in `awaited_prices`.
  reopened int not null default 0,
  unique (chain, address)
);
create index on bridges.tokens (id) where revision > 0;

-- No row: never asked. A null price: the service has none that can be used.
create table bridges.prices (
  token_id int not null references bridges.tokens,
  hour timestamptz not null,
  price float8,
  -- When the service recorded that price.
  quoted_at timestamptz,
  is_final boolean not null,
  -- The token's revision when it was asked for. An older one counts as never asked.
  revision int not null default 0,
  primary key (token_id, hour)
);

-- Hours of rows that were written without a final price.
create table bridges.awaited_prices (
  stream_id int not null,
  token_id int not null,
  hour timestamptz not null,
  -- Set while some of the rows have had no answer at all, not even a provisional one.
  unanswered_since timestamptz,
  -- Awaited because of an override, so subscribers are told of what changes.
  is_correction boolean not null default false,
  primary key (stream_id, token_id, hour)
);
create index on bridges.awaited_prices (stream_id) where unanswered_since is not null;
