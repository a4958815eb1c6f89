// Which streams a request means, by the classic routes' rules for bridges, chains and mirrors.
import { z } from "zod";
import type { Bridge } from "../../kit/bridge.js";
import { findChain } from "../../model/chains.js";
import { unique } from "../../model/collections.js";
import { InputError } from "../../model/fault.js";
import type { Registry } from "../../registry/registry.js";
import { END_OF_TIME, wholeNumber } from "../fields.js";
import type { Stream } from "../snapshot.js";

export const ALL = "all";

/** A chain's key. An unknown chain is no error here: it matches nothing. */
export const keyOf = (typed: string): string => findChain(typed)?.key ?? typed.toLowerCase();

export const nameOf = (key: string): string => findChain(key)?.name ?? key;

/** The keys of a bridge's chains, its destination too. */
export const chainsOf = ({ chains, destinationChain }: Bridge): string[] =>
  unique(destinationChain ? [...chains, destinationChain] : chains);

export const timestamp = wholeNumber(0, END_OF_TIME, "must be a time in Unix seconds, such as 1767225600");
/** The spellings that DefiLlama's own client sends. */
export const CAMEL_CASE = { startTimestamp: "starttimestamp", endTimestamp: "endtimestamp" };
export const chainOrAll = z.string().transform(keyOf).describe("A chain's key, name or alias in any case, or `all`.");
export const bridgeId = wholeNumber(0, 2 ** 31 - 1).describe("A bridge's id, as in `/bridges`.");

export function bridgeById(registry: Registry, id: number): Bridge {
  const bridge = registry.bridges.find((candidate) => candidate.id === id);
  if (!bridge) throw new InputError(`There is no bridge with the id ${id}. /bridges lists them all.`);
  return bridge;
}

export function ofBridge(streams: readonly Stream[], registry: Registry, id: number | undefined): readonly Stream[] {
  if (id === undefined) return streams;
  const bridge = bridgeById(registry, id);
  return streams.filter((stream) => stream.bridge === bridge);
}

export const observedOn = (streams: readonly Stream[], chain: string): readonly Stream[] =>
  chain === ALL ? streams : streams.filter((stream) => stream.chain === chain);

/** The streams whose deposits are withdrawals on `chain`. What is observed on the chain itself counts once. */
export const mirroredOn = (streams: readonly Stream[], chain: string): readonly Stream[] =>
  streams.filter((stream) => stream.bridge.destinationChain === chain && stream.chain !== chain);

/** The streams whose rows a chain's lists show. */
export const listedOn = (streams: readonly Stream[], chain: string): readonly Stream[] => [
  ...observedOn(streams, chain),
  ...mirroredOn(streams, chain),
];
