// The parts of the API's replies that the console reads. /docs describes them.

export interface List<Item> {
  data: Item[];
  nextCursor?: string | null;
}

export interface Installation {
  bridges: { name: string; displayName: string; chains: string[] }[];
  chains: { key: string; name: string }[];
  hasAdminToken: boolean;
  workflowsUrl: string | null;
}

export interface StreamKey {
  bridge: string;
  chain: string;
}

export interface Sums {
  usd: string;
  transfers: number;
  unpriced: number;
}

export interface BothWays {
  deposits: Sums;
  withdrawals: Sums;
}

export type Volume = BothWays & Partial<StreamKey> & { time: string };

export interface Token {
  chain: string;
  address: string;
  symbol: string | null;
}

export interface Transfer extends StreamKey {
  id: string;
  time: string;
  block: number | null;
  txHash: string;
  status: string;
  direction: "deposit" | "withdrawal";
  from: string | null;
  to: string | null;
  token: string;
  symbol: string | null;
  decimals: number | null;
  amount: string;
  isUsdOnly: boolean;
  isImported: boolean;
  isHourlySum: boolean;
  usd: string | null;
  farChain: string | null;
  messageKey: string | null;
}

export interface Journey {
  state: "delivered" | "refunded" | "in-transit" | "overdue" | "unknown" | "reorged";
  bridge: string;
  source: string | null;
  destination: string | null;
  deposit: Transfer | null;
  withdrawals: Transfer[];
  seconds: number | null;
}

export interface Route {
  source: string;
  destination: string;
}

export type Flow = Route & Sums & { token?: Token };

export type DeliveryTime = Route & { bridge: string; delivered: number; medianSeconds: number; p95Seconds: number };

/** A stream that is read from a protocol's API has times and no blocks. */
export type Span = { fromBlock: number; toBlock: number } | { fromBlock: null; times: { from: string; to: string } };

export interface Extent {
  from: string | null;
  to: string | null;
  fromBlock: number | null;
  toBlock: number | null;
}

export interface Withholding extends StreamKey, Extent {
  id: number;
  time: string;
  by: string;
  reason: string | null;
  transfers: number;
  usd: string;
}

export interface LogEntry {
  time: string;
  kind: "action" | "error";
  what: string;
  bridge: string | null;
  chain: string;
  detail: string | null;
  by: string;
  reason: string | null;
}

export interface Stream extends StreamKey {
  state: "following" | "catching-up" | "idle" | "stopped" | "paused" | "failing" | "stalled";
  head: number | null;
  lagBlocks: number | null;
  lagSeconds: number | null;
  coverage: Span[];
  gaps: Span[];
  withheld: Extent[];
  transfers: number;
  lastError: { message: string; block: number | null; time: string } | null;
}

export interface Backfill extends StreamKey {
  id: string;
  number: number;
  bridges: string[];
  /** A block or a time. */
  from: string;
  to: string;
  reindex: boolean;
  state: string;
  calls: number;
  startedAt: string;
  progress: {
    share: number;
    added: number;
    error: string | null;
  } | null;
}

export interface Quarantined extends StreamKey {
  id: string;
  time: string;
  block: number | null;
  txHash: string;
  error: string;
  raw: unknown;
}

export interface Found {
  bridges: { name: string }[];
  chains: { key: string }[];
  tokens: Token[];
  addresses: { address: string }[];
  transfers: Transfer[];
}

export interface Webhook {
  id: string;
  site: string;
  description: string | null;
  state: "active" | "retrying" | "disabled";
  failure: string | null;
  events: string[];
  bridge: string[] | null;
  chain: string[] | null;
  token: string[] | null;
  address: string[] | null;
  minUsd: string | null;
}

export interface Attempt {
  id: string;
  time: string;
  type: string;
  durationMs: number;
  status: number | null;
  error: string | null;
}
