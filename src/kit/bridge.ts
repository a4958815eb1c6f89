import type { Chain, ChainKey } from "../model/chains.js";
import { ensure, unique } from "../model/collections.js";
import type { Unit } from "../model/stream.js";
import type { Api } from "./api.js";
import type { Mapped, Rule } from "./rules.js";
import { type EventWatch, flatten, type Watch, type Watches } from "./watches.js";

export interface BridgeFacts {
  /** DefiLlama's number for the bridge. */
  id: number;
  name: string;
  displayName: string;
  /** By default the display name, in lower case and hyphenated. */
  slug?: string;
  url: string;
  /** `chain:x`, `icons:x` or `protocols:x`. */
  icon: string;
  /** DefiLlama's id for the protocol. */
  protocolId?: string;
  /** Of a bridge that is read on one side only, the other: the default `farChain`, whose figures are mirrored. */
  destinationChain?: ChainKey;
  /** It can be backfilled, but is not followed. */
  retired?: boolean;
  /** Nothing before these blocks is read. */
  firstBlocks?: { readonly [Key in ChainKey]?: number };
  watches: Watches;
}

export interface Bridge extends BridgeFacts {
  slug: string;
  watches: readonly Watch[];
  /** The chains on which it is read. */
  chains: readonly ChainKey[];
}

/** Makes `farChain` the far chain of every transfer that names none. */
function towards(farChain: ChainKey, watches: readonly Watch[]): Watch[] {
  const fill = (mapped: Mapped): Mapped =>
    mapped && [mapped].flat().map((movement) => ({ ...movement, farChain: movement.farChain ?? farChain }));
  const wrap = <R extends Rule | EventWatch>(rule: R): R => ({
    ...rule,
    map(event: never) {
      const mapped = rule.map(event);
      return mapped instanceof Promise ? mapped.then(fill) : fill(mapped);
    },
  });
  // A rule that is placed twice must stay one rule, or its transfers would count twice.
  const wrapped = new Map<Rule, Rule>();
  return watches.map((watch) => {
    if (watch.chain === farChain) return watch;
    if (watch.kind === "events") return wrap(watch);
    return watch.kind === "logs" ? { ...watch, rule: ensure(wrapped, watch.rule, () => wrap(watch.rule)) } : watch;
  });
}

/** The protocol's API, if that is where the bridge's transfers on this chain come from. */
export const apiOn = ({ watches }: Pick<Bridge, "watches">, chain: string): Api | undefined =>
  watches.filter((watch) => watch.kind === "api").find((watch) => watch.chain === chain)?.api;

const isCosmos = (watch: Watch) => watch.kind === "events" && watch.family === "cosmos";

/** The chain as this bridge reads it: through CometBFT where it watches Cosmos events on an EVM chain. */
export const asReadBy = ({ watches }: Pick<Bridge, "watches">, chain: Chain): Chain =>
  chain.cometBft && watches.some((watch) => watch.chain === chain.key && isCosmos(watch)) ? chain.cometBft : chain;

export const unitOf = (bridge: Bridge, chain: string): Unit => (apiOn(bridge, chain) ? "second" : "block");

export function defineBridge(facts: BridgeFacts): Bridge {
  const listed = flatten(facts.watches);
  const watches = facts.destinationChain ? towards(facts.destinationChain, listed) : listed;
  const listings = watches.filter((watch) => watch.kind === "api");
  const twice = listings.find((listing) => watches.some((other) => other !== listing && other.chain === listing.chain));
  if (twice)
    throw new Error(`${facts.name} reads ${twice.chain} from an API, so another watch there would count twice`);
  const cosmosChains = new Set(watches.filter(isCosmos).map(({ chain }) => chain));
  const mixed = watches.find((watch) => cosmosChains.has(watch.chain) && !isCosmos(watch));
  if (mixed) throw new Error(`${facts.name} watches Cosmos events on ${mixed.chain}, and can watch nothing else there`);
  const slug = facts.slug ?? facts.displayName.toLowerCase().replaceAll(" ", "-");
  return { ...facts, slug, watches, chains: unique(watches.map((watch) => watch.chain)) };
}
