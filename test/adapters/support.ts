import { AbiCoder, EventFragment, type ParamType } from "ethers/abi";
import { keccak256 } from "ethers/crypto";
import { id } from "ethers/hash";
import type { Bridge, Log, LogWatch, Transaction } from "../../src/kit/index.js";
import { ensure } from "../../src/model/collections.js";
import { type Findings, Mapper, type MinedLog } from "../../src/sources/evm/mapping.js";

/** A recognisable address: `address("a1")` is 0xa1a1…a1. */
export const address = (digits: string): string => `0x${"".padEnd(40, digits)}`;

/** An address or a number, as a bytes32. */
export const word = (value: string | number | bigint): string => `0x${BigInt(value).toString(16).padStart(64, "0")}`;

type Values = Readonly<Record<string, unknown>>;

/** The value as given, with zeros for whatever it leaves out. */
function filled(type: ParamType, value: unknown): unknown {
  if (type.isTuple() && !Array.isArray(value))
    return type.components.map((part) => filled(part, (value as Values | undefined)?.[part.name]));
  if (type.isArray()) {
    const items = (value as unknown[] | undefined) ?? Array.from({ length: Math.max(type.arrayLength, 0) });
    return items.map((item) => filled(type.arrayChildren, item));
  }
  if (value !== undefined) return value;
  if (type.type === "address") return address("0");
  if (type.type.startsWith("bytes")) return `0x${"00".repeat(Number(type.type.slice(5)))}`;
  return type.type === "string" ? "" : 0;
}

const fragments = new Map<string, EventFragment>();
export const fragmentOf = (abi: string): EventFragment => ensure(fragments, abi, () => EventFragment.from(abi));

/** The log that `emitter` would write. Arguments go by name, and those left out are zero. */
export function encodeLog(emitter: string, abi: string, args: Values = {}): Log {
  const event = fragmentOf(abi);
  const unknown = Object.keys(args).find((name) => event.inputs.every((input) => input.name !== name));
  if (unknown) throw new Error(`${event.name} has no argument ${unknown}`);
  const encode = (inputs: readonly ParamType[]) =>
    AbiCoder.defaultAbiCoder().encode(
      inputs,
      inputs.map((input) => filled(input, args[input.name])),
    );
  const topicOf = (input: ParamType) => {
    const value = filled(input, args[input.name]) as string;
    if (input.type === "string") return id(value);
    if (input.type === "bytes") return keccak256(value);
    // Any hash will do for an array or a tuple, because no rule can read one back.
    return input.isArray() || input.isTuple() ? keccak256(encode([input])) : encode([input]);
  };
  return {
    address: emitter.toLowerCase(),
    topics: [event.topicHash, ...event.inputs.filter(({ indexed }) => indexed).map(topicOf)],
    data: encode(event.inputs.filter(({ indexed }) => !indexed)),
  };
}

export const logWatchesOf = (bridge: Bridge, chain: string): LogWatch[] =>
  bridge.watches.filter((watch): watch is LogWatch => watch.kind === "logs" && watch.chain === chain);

const mappers = new Map<Bridge, Map<string, Mapper>>();
const mapperOf = (bridge: Bridge, chain: string) =>
  ensure(
    ensure(mappers, bridge, () => new Map()),
    chain,
    () => new Mapper(chain, logWatchesOf(bridge, chain)),
  );

/**
 * Encodes an event from the ABI that the bridge itself gives for it at that contract.
 * Where several share the name, the first that has all the arguments is taken.
 */
export function eventOf(bridge: Bridge, chain: string, emitter: string, name: string, args: Values = {}): Log {
  const watch = logWatchesOf(bridge, chain).find(({ address, rule }) => {
    const event = fragmentOf(rule.abi);
    return (
      event.name === name &&
      (rule.party !== undefined || address === undefined || address === emitter.toLowerCase()) &&
      Object.keys(args).every((key) => event.inputs.some((input) => input.name === key))
    );
  });
  if (!watch) throw new Error(`${bridge.name} watches no such ${name} at ${emitter} on ${chain}`);
  return encodeLog(emitter, watch.rule.abi, args);
}

/** What a rule's lookups answer. The receipt is the logs themselves, and a call reverts unless it is answered. */
export interface Circumstances {
  block?: number;
  txHash?: string;
  tx?: Partial<Transaction>;
  call?: (to: string, data: string) => string | undefined;
}

/** Maps the logs of one transaction. */
export function mapWith(mapper: Mapper, logs: readonly Log[], given: Circumstances = {}): Promise<Findings> {
  const { block = 100_000_000, txHash = word(1), tx, call } = given;
  const mined = logs.map((log): MinedLog => ({ ...log, block, blockHash: word(block), time: 1_700_000_000, txHash }));
  return mapper.map(mined, {
    tx: async () => ({ from: address("f1"), to: address("f2"), value: 0n, input: "0x", ...tx }),
    receipt: async () => mined,
    call: async (to, data) => call?.(to, data),
  });
}

/** Runs the logs of one transaction through a bridge. */
export const run = (bridge: Bridge, chain: string, logs: readonly Log[], given?: Circumstances): Promise<Findings> =>
  mapWith(mapperOf(bridge, chain), logs, given);

/** The transfers that a bridge finds in one transaction, without their place. A quarantined log is an error. */
export async function transfersOf(...transaction: Parameters<typeof run>) {
  const { transfers, quarantined } = await run(...transaction);
  if (quarantined[0]) throw new Error(`a log was quarantined: ${quarantined[0].error}`);
  return transfers.map(({ isDeposit, token, amount, from, to, farChain, messageKey }) => ({
    isDeposit,
    token,
    amount,
    from,
    to,
    farChain,
    messageKey,
  }));
}
