export type Status = "pending" | "confirming" | "finalized" | "reorged";

/** The token address of a chain's own coin. */
export const NATIVE = "0x0000000000000000000000000000000000000000";

/** The token of a message that carries no value. */
export const MESSAGE = "message";

/** The token of a transfer whose source does not say what moved, or how much it was worth. It has no price. */
export const NO_TOKEN = "unknown";

/** A transfer is large when it is worth more than this. */
export const LARGE_USD = 10_000;

/** Where in its chain something was found. */
export interface Place {
  /** The block, or the second in a stream that has no blocks. */
  position: number;
  blockHash: string | undefined;
  time: number;
  txHash: string;
  /** Identifies the filter that found it. */
  origin: number;
  /** Counts that filter's finds within the transaction, from 0. Unlike a log index, all providers agree on it. */
  ordinal: number;
}

/** One movement of value. */
export interface Transfer extends Place {
  isDeposit: boolean;
  token: string;
  /** In the token's base units. */
  amount: bigint;
  /** Its value in hundred-millionths of a dollar, where the source gives that and no amount. `amount` is then 0. */
  usd?: bigint;
  from: string | undefined;
  to: string | undefined;
  farChain: string | undefined;
  /** The same on both legs of a transfer. */
  messageKey: string | undefined;
  /** How many transfers it stands for, where a source reports sums. */
  countsAs: number;
}

/** An event that its adapter could not map. */
export interface Quarantined extends Place {
  raw: unknown;
  error: string;
}
