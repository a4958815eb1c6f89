// `bridgeflow/kit`: the adapters' kit, with the checks that a file needs when no compiler has read it.
import { z } from "zod";
import * as kit from "../kit/index.js";
import type { Chain, ChainKey } from "../model/chains.js";
import { unique } from "../model/collections.js";

export * from "../kit/index.js";

function checked<T>(call: string, shape: z.ZodType<T>, facts: unknown): T {
  const result = shape.safeParse(facts);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`.trim());
  throw new Error(`${call}: ${problems.join("; ")}`);
}

const text = z.string("must be a string");
const whole = z.int("must be a whole number").nonnegative("must not be negative");
const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? `unknown ${issue.keys.join(", ")}` : "takes an object"),
  });

const isWatches = (value: unknown): boolean =>
  Array.isArray(value) ? value.every(isWatches) : typeof value === "object" && value !== null && "kind" in value;
const watches = z.custom<kit.Watches>(isWatches, "must be made by at(…) or another helper that places rules");
const firstBlocks = z.record(z.string(), whole).optional();

const bridgeFacts = fields({
  id: whole.max(2 ** 31 - 1, "is too large"),
  name: text.regex(/^[a-z][\w-]{0,63}$/i, "must start with a letter, and have only letters, digits, - and _"),
  displayName: text.min(1, "must not be empty"),
  slug: text.optional(),
  url: text.default(""),
  icon: text.default(""),
  protocolId: text.optional(),
  destinationChain: text.optional(),
  retired: z.boolean("must be true or false").optional(),
  firstBlocks,
  watches,
});

const chainFacts = fields({
  key: text.regex(/^[a-z0-9][a-z0-9_]{0,63}$/, "must have only lower-case letters, digits and _"),
  name: text.optional(),
  chainId: whole,
  rpc: z.array(z.url({ protocol: /^https?$/, error: "must be an http(s) URL" }), "must be a list of URLs").default([]),
  finalityDepth: whole.default(256),
});

/** What a file may export. The mark holds across copies of the package. */
export type Definition =
  | (kit.Bridge & { defines: "bridge" })
  | (Chain & { defines: "chain" })
  | { defines: "extension"; name: string; extend: (bridge: kit.Bridge) => kit.Bridge };

type OwnBridge = Omit<kit.BridgeFacts, "url" | "icon"> & { url?: string; icon?: string };

export function defineBridge(facts: OwnBridge): kit.Bridge & Definition {
  return { ...kit.defineBridge(checked("defineBridge", bridgeFacts, facts) as kit.BridgeFacts), defines: "bridge" };
}

/** An EVM chain that bridgeflow does not know. Its `key` goes wherever a built-in chain's does. */
export function defineChain(facts: z.input<typeof chainFacts>): Chain & Definition & { key: ChainKey } {
  const { key, name = key, rpc, ...rest } = checked("defineChain", chainFacts, facts);
  return { defines: "chain", family: "evm", key: key as ChainKey, name, aliases: [], publicEndpoints: rpc, ...rest };
}

/** The rules that a bridge has on a chain, or at one of its contracts there. */
type RulesOn = (chain: ChainKey, contract?: string) => kit.Rule[];

const rulesOf =
  (bridge: kit.Bridge): RulesOn =>
  (chain, contract) => {
    const wanted = (watch: kit.LogWatch) =>
      watch.chain === chain && (!contract || watch.address === contract.toLowerCase());
    const rules = bridge.watches.flatMap((watch) => (watch.kind === "logs" && wanted(watch) ? watch.rule : []));
    if (rules.length > 0) return unique(rules);
    const where = contract ? `at ${contract} on ${chain}` : `on ${chain}`;
    throw new Error(`${bridge.name} has no rules ${where}. Its chains are ${bridge.chains.join(", ")}`);
  };

/**
 * Adds contracts or chains to another bridge.
 *
 * @example
 * extendBridge("celer", (rulesOn) => at({ soneium: "0x…" }, rulesOn("base")))
 */
export function extendBridge(name: string, more: (rulesOn: RulesOn) => kit.Watches): Definition {
  if (typeof name !== "string" || typeof more !== "function") {
    throw new Error("extendBridge takes a bridge's name and a function that returns watches");
  }
  const extend = (bridge: kit.Bridge) => {
    const added = checked("extendBridge", fields({ watches }), { watches: more(rulesOf(bridge)) }).watches;
    // A first block was found for the bridge's own contracts; the new ones may be older.
    const chains = new Set<string>(kit.flatten(added).map(({ chain }) => chain));
    const starts = Object.entries(bridge.firstBlocks ?? {}).filter(([chain]) => !chains.has(chain));
    return kit.defineBridge({ ...bridge, firstBlocks: Object.fromEntries(starts), watches: [bridge.watches, added] });
  };
  return { defines: "extension", name, extend };
}
