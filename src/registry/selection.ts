import type { Bridge } from "../kit/bridge.js";
import { unique } from "../model/collections.js";
import { InputError } from "../model/fault.js";
import { spellStream, type StreamKey } from "../model/stream.js";
import type { Registry } from "./registry.js";

/** Bridges as a person typed them: `a b` or `a,b`, in any case. */
export const bridgesNamed = (registry: Registry, typed: readonly string[]): Bridge[] =>
  unique(typed.flatMap((names) => names.split(",").filter((name) => name.trim())).map((name) => registry.bridge(name)));

function notOn({ name, chains, destinationChain }: Bridge, chain: string): InputError {
  const why =
    chain === destinationChain
      ? `its figures there mirror those of ${chains.join(", ")}`
      : `its chains are ${chains.join(", ")}`;
  return new InputError(`${name} is not read on ${chain}: ${why}.`);
}

/** The streams of the named bridges, or of all if none is named, on one chain or on all of theirs. */
export function selectStreams(registry: Registry, names: readonly string[], typedChain?: string): StreamKey[] {
  const only = typedChain === undefined ? undefined : registry.chain(typedChain).key;
  const named = bridgesNamed(registry, names);
  return (named.length > 0 ? named : registry.bridges).flatMap((bridge) => {
    const chains = bridge.chains.filter((chain) => only === undefined || chain === only);
    if (only && named.length > 0 && chains.length === 0) throw notOn(bridge, only);
    return chains.map((chain) => ({ bridge: bridge.name, chain }));
  });
}

/** Those of `streams` that the named bridges and the chain select. With neither, all, also those of unknown bridges. */
export function narrowed<T extends StreamKey>(
  registry: Registry,
  streams: T[],
  names: readonly string[],
  chain?: string,
): T[] {
  if (names.length === 0 && chain === undefined) return streams;
  const wanted = new Set(selectStreams(registry, names, chain).map(spellStream));
  return streams.filter((stream) => wanted.has(spellStream(stream)));
}
