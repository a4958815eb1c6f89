import { type Bridge, unitOf } from "../../kit/bridge.js";
import { type Chain, chains, findChain } from "../../model/chains.js";
import { ensure } from "../../model/collections.js";
import type { StreamKey, Unit } from "../../model/stream.js";
import { oneLine } from "../../model/text.js";
import type { Registry } from "../../registry/registry.js";
import type { OldConfig } from "../../store/bridges-server.js";
import { reversedIn } from "./directions.js";

/** The stream that old rows go to. */
export interface Destination extends StreamKey {
  family: Chain["family"];
  unit: Unit;
  /** The other side of a bridge that is read on one. */
  farChain: string | undefined;
  /** Whether the adapter reads this chain, so that a backfill can replace the rows. */
  isRead: boolean;
  isReversed: ReturnType<typeof reversedIn>;
}

/** What a name may mean. For IBC it can be a zone's chain id, and LayerZero's "gravity_bridge" is not the zone. */
const chainsNamed = (name: string) => [
  findChain(name),
  chains.find(({ network }) => network === name),
  name === "gravity_bridge" ? findChain("gravity") : undefined,
];

/** Finds our stream for each of a bridges-server's bridges and chains. */
export class Destinations {
  readonly #configs: Map<string, OldConfig>;
  readonly #bridges: Map<string, Bridge>;
  readonly #found = new Map<string, Map<string | null, Destination | string>>();
  readonly #byStream = new Map<string, Destination>();

  constructor(registry: Registry, configs: readonly OldConfig[]) {
    this.#configs = new Map(configs.map((config) => [config.id, config]));
    this.#bridges = new Map(registry.bridges.map((bridge) => [bridge.name.toLowerCase(), bridge]));
  }

  /** The destination, or why there is none. A transaction names its chain again, and often by another name. */
  of(configId: string, chain: string | null = null): Destination | string {
    const found = ensure(this.#found, configId, () => new Map<string | null, Destination | string>());
    return ensure(found, chain, () => this.#find(configId, chain));
  }

  #find(configId: string, ownChain: string | null): Destination | string {
    const config = this.#configs.get(configId);
    if (!config) return "its bridge was added during this run, or is missing from bridges.config";
    const bridge = this.#bridges.get(config.bridgeName.trim().toLowerCase());
    if (!bridge) return `no adapter is named "${oneLine(config.bridgeName, 60)}"`;
    const isRead = ({ key }: Chain) => bridge.chains.some((each) => each === key);
    const candidates = [config.chain, ownChain ?? ""].flatMap(chainsNamed).filter((chain) => chain !== undefined);
    const chain = candidates.find(isRead) ?? candidates[0];
    if (!chain) return `the chain "${oneLine(config.chain, 60)}" of ${bridge.name} is unknown`;
    if (chain.key === bridge.destinationChain && !isRead(chain))
      return `${bridge.name} on ${chain.key} mirrors its other chains, so they would count twice`;
    return ensure(this.#byStream, `${bridge.name} ${chain.key}`, () => ({
      bridge: bridge.name,
      chain: chain.key,
      family: chain.family,
      unit: unitOf(bridge, chain.key),
      farChain: chain.key === bridge.destinationChain ? undefined : bridge.destinationChain,
      isRead: isRead(chain),
      isReversed: reversedIn(bridge, chain.key),
    }));
  }
}
