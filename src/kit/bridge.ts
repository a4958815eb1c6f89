import type { ChainKey } from "../model/chains.js";
import { unique } from "../model/collections.js";
import { flatten, type Watch, type Watches } from "./watches.js";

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
  /** For a bridge that is read on one side only: the other side, whose figures mirror the observed ones. */
  destinationChain?: ChainKey;
  /** It can be backfilled, but is not followed. */
  retired?: boolean;
  /** Nothing before these blocks is read. */
  firstBlocks?: { readonly [Chain in ChainKey]?: number };
  watches: Watches;
}

export interface Bridge extends BridgeFacts {
  slug: string;
  watches: readonly Watch[];
  /** The chains on which it is read. */
  chains: readonly ChainKey[];
}

export function defineBridge(facts: BridgeFacts): Bridge {
  const watches = flatten(facts.watches);
  const slug = facts.slug ?? facts.displayName.toLowerCase().replaceAll(" ", "-");
  return { ...facts, slug, watches, chains: unique(watches.map((watch) => watch.chain)) };
}
