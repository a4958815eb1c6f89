import type { AbiParameter, ParseAbiItem } from "abitype";
import { AbiCoder, EventFragment, FunctionFragment, Interface, type ParamType } from "ethers/abi";
import { ensure } from "../model/collections.js";

/** Integers are bigints, addresses and bytes are lower-case hex, and tuples are objects. */
type Value<P extends AbiParameter, Type = P["type"]> = Type extends `${infer Item}[${string}]`
  ? Value<P, Item>[]
  : P extends { components: infer Parts extends readonly AbiParameter[] }
    ? Named<Parts>
    : Type extends `${"u" | ""}int${string}`
      ? bigint
      : Type extends "bool"
        ? boolean
        : string;

type Named<Parts extends readonly AbiParameter[]> = { readonly [P in Parts[number] as P["name"] & string]: Value<P> };

/** The arguments of a human-readable event or function, by name. */
export type Args<Abi extends string> =
  ParseAbiItem<Abi> extends { inputs: infer Inputs extends readonly AbiParameter[] } ? Named<Inputs> : never;

export interface Log {
  address: string;
  topics: readonly string[];
  data: string;
}

type Fields = Record<string, unknown>;

function plain(type: ParamType, value: unknown): unknown {
  if (type.isArray()) return Array.from(value as unknown[], (item) => plain(type.arrayChildren, item));
  if (type.isTuple()) return named(type.components, value as unknown[]);
  return type.type === "address" ? (value as string).toLowerCase() : value;
}

/** Getters, so that an argument which cannot be decoded fails only the rule that reads it. */
function named(types: readonly ParamType[], values: readonly unknown[]): Fields {
  const field = (type: ParamType, i: number) => ({ enumerable: true, get: () => plain(type, values[i]) });
  return Object.defineProperties({}, Object.fromEntries(types.map((type, i) => [type.name || i, field(type, i)])));
}

/** Reads a one-word value from hex at `at`, as ethers would. */
function wordReader({ type }: ParamType): ((hex: string, at: number) => unknown) | undefined {
  const [, kind, digits] = /^(address|bool|uint|int|bytes(?=\d))(\d*)$/.exec(type) ?? [];
  const size = Number(digits);
  switch (kind) {
    case "address":
      return (hex, at) => {
        if (!hex.startsWith("000000000000000000000000", at)) throw new Error("an address is longer than 20 bytes");
        return `0x${hex.slice(at + 24, at + 64)}`;
      };
    case "bool":
      return (hex, at) => BigInt(`0x${hex.slice(at, at + 64)}`) !== 0n;
    case "uint":
      return (hex, at) => BigInt(`0x${hex.slice(at + 64 - size / 4, at + 64)}`);
    case "int":
      return (hex, at) => BigInt.asIntN(size, BigInt(`0x${hex.slice(at, at + 64)}`));
    case "bytes":
      return (hex, at) => `0x${hex.slice(at, at + 2 * size)}`;
    default:
      return undefined;
  }
}

/** The words that a value fills in place, or undefined if it is dynamic and leaves a one-word offset there. */
function wordsOf(type: ParamType): number | undefined {
  if (type.type === "string" || type.type === "bytes" || type.arrayLength === -1) return undefined;
  const parts = type.isArray() ? Array<ParamType>(type.arrayLength).fill(type.arrayChildren) : type.components;
  const sizes = parts?.map(wordsOf) ?? [1];
  return sizes.includes(undefined) ? undefined : sizes.reduce<number>((sum, size = 0) => sum + size, 0);
}

export interface EventCodec {
  name: string;
  topic: string;
  /** The names of the indexed arguments, in the order of their topics. */
  indexed: string[];
  fits(log: Log): boolean;
  /** Decodes each argument when it is read: one-word values straight from the hex, the rest through ethers. */
  decode(log: Log): unknown;
}

function compileEvent(abi: string): EventCodec {
  // An event may be pasted from Solidity, with its comments and its semicolon.
  const { name, topicHash, inputs } = EventFragment.from(abi.replace(/\/\/.*|\/\*[^]*?\*\/|;/g, " ").trim());
  const indexed = inputs.filter((input) => input.indexed);
  const unindexed = inputs.filter((input) => !input.indexed);

  class LazyArgs {
    #decoded?: Fields;
    readonly #log: Log;

    constructor(log: Log) {
      this.#log = log;
    }

    static define(key: string, get: (this: LazyArgs) => unknown) {
      Object.defineProperty(this.prototype, key, { enumerable: true, get });
    }

    static topic(input: ParamType, i: number) {
      // The topic of a dynamic value is its hash.
      const read = wordReader(input) ?? ((hash: string) => hash);
      this.define(input.name || `topic${i + 1}`, function () {
        return read(this.#log.topics[i + 1] as string, 2);
      });
    }

    static data(input: ParamType, at: number) {
      const read = wordReader(input);
      this.define(input.name || `at${at}`, function () {
        if (read) return read(this.#log.data, at);
        this.#decoded ??= named(unindexed, AbiCoder.defaultAbiCoder().decode(unindexed, this.#log.data));
        return this.#decoded[input.name];
      });
    }
  }

  indexed.forEach((input, i) => LazyArgs.topic(input, i));
  let length = 2;
  for (const input of unindexed) {
    LazyArgs.data(input, length);
    length += 64 * (wordsOf(input) ?? 1);
  }

  const fits = (log: Log) => log.topics.length === indexed.length + 1 && log.data.length >= length;
  const shape = (topics: number, digits: number) => `${topics} topics and ${(digits - 2) / 2} bytes`;
  return {
    name,
    topic: topicHash,
    indexed: indexed.map((input) => input.name),
    fits,
    decode(log) {
      if (fits(log)) return new LazyArgs(log);
      const [found, needed] = [shape(log.topics.length, log.data.length), shape(indexed.length + 1, length)];
      throw new Error(`${name} has ${found}, but its ABI needs ${needed}`);
    },
  };
}

const events = new Map<string, EventCodec>();
const functions = new Map<string, FunctionFragment>();

export const eventCodec = (abi: string): EventCodec => ensure(events, abi, () => compileEvent(abi));

const functionOf = (abi: string) => ensure(functions, abi, () => FunctionFragment.from(abi));

/** The logs among `logs` that are this event, decoded, in order. */
export function decodeLogs<const Abi extends string>(
  abi: Abi,
  logs: readonly Log[],
): { args: Args<Abi>; emitter: string; log: Log }[] {
  const codec = eventCodec(abi);
  return logs
    .filter((log) => log.topics[0] === codec.topic && codec.fits(log))
    .map((log) => ({ args: codec.decode(log) as Args<Abi>, emitter: log.address, log }));
}

/** The arguments in a transaction's calldata, or undefined if it calls another function. */
export function decodeCall<const Abi extends string>(abi: Abi, input: string): Args<Abi> | undefined {
  const { selector, inputs } = functionOf(abi);
  if (!input.startsWith(selector)) return undefined;
  return named(inputs, AbiCoder.defaultAbiCoder().decode(inputs, `0x${input.slice(10)}`)) as Args<Abi>;
}

/** Decodes ABI-encoded bytes, as in `decodeBytes("address token, uint256 amount", payload)`. */
export function decodeBytes<const Types extends string>(types: Types, data: string): Args<`function f(${Types})`> {
  const { inputs } = functionOf(`function f(${types})`);
  return named(inputs, AbiCoder.defaultAbiCoder().decode(inputs, data)) as Args<`function f(${Types})`>;
}

export const encodeCall = (abi: string, args: readonly unknown[] = []): string =>
  new Interface([]).encodeFunctionData(functionOf(abi), args);
