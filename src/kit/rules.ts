import { type Args, decodeLogs, type Log } from "./abi.js";
import { unalias } from "./values.js";

/** What a rule makes of an event. The source adds the block, the time and the transaction. */
export interface Movement {
  token: string;
  /** In the token's base units. */
  amount: bigint;
  from?: string;
  to?: string;
  /** The key of the chain at the other end. */
  farChain?: string;
  /** A value that both legs of the transfer share. */
  messageKey?: string;
  /** Overrides the rule's direction. */
  isDeposit?: boolean;
  /** Its value in hundred-millionths of a dollar, for a source that gives no amount. It counts only if `amount` is 0. */
  usd?: bigint;
  /** How many transfers it stands for, where a source reports sums. */
  countsAs?: number;
}

export interface Transaction {
  from: string;
  to: string | undefined;
  value: bigint;
  input: string;
}

/** One log, as a rule sees it. Lookups are fetched only if called, in batches, and once. */
export interface Event<A = unknown> {
  readonly args: A;
  readonly log: Log;
  readonly emitter: string;
  readonly chain: string;
  readonly block: number;
  readonly txHash: string;
  /** The transaction's logs that this adapter watches, this one included, in order. Costs no call. */
  readonly siblings: readonly Log[];
  readonly tx: () => Promise<Transaction>;
  /** Every log of the transaction. */
  readonly receipt: () => Promise<readonly Log[]>;
  /** An `eth_call` at the head, remembered, so for values that never change. Undefined if it reverts. */
  readonly call: (to: string, data: string) => Promise<string | undefined>;
}

/** One transfer, several, or nothing for an event that is not a transfer. */
export type Mapped = Movement | readonly Movement[] | undefined;
export type Mapping<A> = (event: Event<A>) => Mapped | Promise<Mapped>;

export interface Rule {
  abi: string;
  isDeposit: boolean;
  map: Mapping<never>;
  /** Values that indexed arguments must have. The node does this filtering. */
  where?: Readonly<Record<string, string>>;
  /** Makes the address that the rule is placed at the value of this indexed argument, not the emitter. */
  party?: string;
  /** With `party`: the only emitters that count. */
  emitters?: readonly string[];
  /** It never yields a transfer. */
  isWitness?: boolean;
}

type Where<Abi extends string> = { readonly [Name in keyof Args<Abi>]?: string };

const directed =
  (isDeposit: boolean) =>
  <const Abi extends string>(abi: Abi, map: Mapping<Args<Abi>>, where?: Where<Abi>): Rule => ({
    abi,
    isDeposit,
    map,
    where: where as Rule["where"],
  });

/**
 * An event on which value enters the bridge.
 *
 * @example
 * deposit("event Locked(address indexed user, address token, uint256 amount)", ({ args }) => ({
 *   from: args.user, token: args.token, amount: args.amount,
 * }))
 */
export const deposit = directed(true);

/** An event on which the bridge pays out. */
export const withdrawal = directed(false);

/** An event that is no transfer itself, but that other rules want among their `siblings`: an ABI, or `tokensIn()`. */
export const witness = (event: string | Rule): Rule => ({
  ...(typeof event === "string" ? { abi: event } : event),
  isDeposit: false,
  isWitness: true,
  map: () => undefined,
});

/** The siblings before the event, nearest first. */
export const logsBefore = ({ siblings, log }: Event): Log[] => siblings.slice(0, siblings.indexOf(log)).reverse();

/** The siblings after the event, nearest first. */
export const logsAfter = ({ siblings, log }: Event): Log[] => siblings.slice(siblings.indexOf(log) + 1);

/** Who sent a message to a rollup that logs contracts, but not wallets, under an alias. May cost a lookup. */
export async function senderOf(from: string, to: string, tx: Event["tx"]): Promise<string> {
  if (from === to || unalias(from) === to) return to;
  return (await tx()).from === from ? from : unalias(from);
}

export const ERC20_TRANSFER = "event Transfer(address indexed from, address indexed to, uint256 value)";

type TokenEvent = Event<Args<typeof ERC20_TRANSFER>>;

export interface TokenOptions {
  /** Only these tokens. By default, any. */
  tokens?: readonly string[];
  /** Changes the transfer, or drops it by returning undefined. */
  adjust?: (movement: Movement, event: TokenEvent) => Mapped | Promise<Mapped>;
}

function tokenRule(party: "from" | "to", { tokens, adjust = (movement) => movement }: TokenOptions): Rule {
  const map = (event: TokenEvent) => {
    const { from, to, value } = event.args;
    // Anyone can emit an empty transfer in another's name, and address poisoners do.
    if (value === 0n || from === to) return undefined;
    return adjust({ token: event.emitter, amount: value, from, to }, event);
  };
  return { abi: ERC20_TRANSFER, isDeposit: party === "to", map, party, emitters: tokens };
}

/** ERC-20 transfers to the address are deposits. */
export const tokensIn = (options: TokenOptions = {}): Rule => tokenRule("to", options);

/** ERC-20 transfers from the address are withdrawals. */
export const tokensOut = (options: TokenOptions = {}): Rule => tokenRule("from", options);

/** ERC-20 transfers to the address are deposits, and those from it withdrawals. */
export const escrow = (options: TokenOptions = {}): Rule[] => [tokensIn(options), tokensOut(options)];

/** The sibling just before the event, if it is an ERC-20 transfer. A `witness` has to watch for it. */
export const transferBefore = (event: Event) => decodeLogs(ERC20_TRANSFER, logsBefore(event).slice(0, 1))[0];
