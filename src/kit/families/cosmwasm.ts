import { bech32 } from "@scure/base";
import type { ChainKey } from "../../model/chains.js";
import type { Mapped } from "../rules.js";
import { type EventRule, eventsAt, type EventWatch } from "../watches.js";

export interface CosmosEvent {
  type: string;
  attributes: Partial<Record<string, string>>;
  /** The contract that emitted it, as the chain itself states it. Undefined for a module's event. */
  contract?: string;
}

/** A contract's event, with the rest of its transaction. None of it costs a call. */
export interface WasmEvent extends CosmosEvent {
  /** The transaction's other events, from any contract or module, nearest first. */
  before: readonly CosmosEvent[];
  after: readonly CosmosEvent[];
  /** The signed transaction, in which messages to contracts are JSON. Empty for what a block's own modules do. */
  tx: Buffer;
}

const directed =
  (isDeposit: boolean) =>
  (name: string, map: (event: WasmEvent) => Mapped): EventRule => ({
    name,
    isDeposit,
    selects: ({ type, attributes }: WasmEvent) =>
      type === `wasm-${name}` || (type === "wasm" && (attributes.action === name || Object.hasOwn(attributes, name))),
    map,
  });

/** An event on which value enters the bridge: by its own type, its `action`, or an attribute that only it has. */
export const wasmDeposit = directed(true);
export const wasmWithdrawal = directed(false);

/** The bytes of an address, as a word of 32. Undefined for text that is no address. */
export function wordOfAddress(address: string): string | undefined {
  const { words } = bech32.decodeUnsafe(address) ?? {};
  const bytes = words && bech32.fromWordsUnsafe(words);
  return bytes ? `0x${Buffer.from(bytes).toString("hex").padStart(64, "0")}` : undefined;
}

/** The address in a word, on the chain of the address `like`. Accounts have 20 bytes, and most contracts 32. */
export function addressInWord(word: string, like: string): string {
  const bytes = Buffer.from(word.replace(/^(0x)?(0{24})?/, ""), "hex");
  return bech32.encode(like.slice(0, like.lastIndexOf("1")), bech32.toWords(bytes));
}

/** Places rules at a CosmWasm contract. */
export function atContract(chain: ChainKey, contract: string, ...rules: EventRule[]): EventWatch[] {
  if (!wordOfAddress(contract)) throw new Error(`"${contract}" on ${chain} is not a bech32 address`);
  return eventsAt("cosmos", chain, contract.toLowerCase(), rules);
}
