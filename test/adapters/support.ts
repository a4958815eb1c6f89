import { readdirSync } from "node:fs";
import { EventFragment, Interface, type ParamType } from "ethers/abi";
import type { Bridge, Log, LogWatch, Transaction } from "../../src/kit/index.js";
import { ensure } from "../../src/model/collections.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { type Findings, Mapper, type MinedLog } from "../../src/sources/evm/mapping.js";

export const ADAPTERS = new URL("../../adapters/", import.meta.url);

/** Every registered bridge. Jest cannot link modules that share an import at the same time, so they load in turn. */
export async function loadBridges(): Promise<readonly Bridge[]> {
  for (const file of readdirSync(ADAPTERS)) await import(new URL(file, ADAPTERS).href);
  return (await loadRegistry()).bridges;
}

/** A recognisable address: `address("a1")` is 0xa1a1…a1. */
export const address = (digits: string): string => `0x${"".padEnd(40, digits)}`;

/** An address or a number, as a bytes32. */
export const word = (value: string | number | bigint): string => `0x${BigInt(value).toString(16).padStart(64, "0")}`;

type Values = Readonly<Record<string, unknown>>;

/** The value as given, with zeros for whatever it leaves out. */
function filled(type: ParamType, value: unknown): unknown {
  if (type.isTuple()) return type.components.map((part) => filled(part, (value as Values | undefined)?.[part.name]));
  if (type.isArray()) {
    const items = (value as unknown[] | undefined) ?? Array.from({ length: Math.max(type.arrayLength, 0) });
    return items.map((item) => filled(type.arrayChildren, item));
  }
  if (value !== undefined) return value;
  if (type.type === "address") return address("0");
  if (type.type.startsWith("bytes")) return `0x${"00".repeat(Number(type.type.slice(5)))}`;
  return type.type === "string" ? "" : 0;
}

/** The log that `emitter` would write. Arguments go by name, and those left out are zero. */
export function encodeLog(emitter: string, abi: string, args: Values = {}): Log {
  const event = EventFragment.from(abi);
  const unknown = Object.keys(args).find((name) => event.inputs.every((input) => input.name !== name));
  if (unknown) throw new Error(`${event.name} has no argument ${unknown}`);
  const values = event.inputs.map((input) => filled(input, args[input.name]));
  return { address: emitter.toLowerCase(), ...new Interface([]).encodeEventLog(event, values) };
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
    const event = EventFragment.from(rule.abi);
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

/** Runs the logs of one transaction through a bridge. */
export function run(bridge: Bridge, chain: string, logs: readonly Log[], given: Circumstances = {}): Promise<Findings> {
  const { block = 100_000_000, txHash = word(1), tx, call } = given;
  const mined = logs.map((log): MinedLog => ({ ...log, block, blockHash: word(block), time: 1_700_000_000, txHash }));
  return mapperOf(bridge, chain).map(mined, {
    tx: async () => ({ from: address("f1"), to: address("f2"), value: 0n, input: "0x", ...tx }),
    receipt: async () => mined,
    call: async (to, data) => call?.(to, data),
  });
}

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
