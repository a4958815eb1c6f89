import { type Chain, findChain } from "../model/chains.js";
import { ensure } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import { rpcSetting, type Settings } from "../runtime/settings.js";
import { Explorers } from "./evm/explorer.js";
import { EvmSource } from "./evm/source.js";
import type { Meter, Source } from "./source.js";

/** One source for each chain, so that its streams share what it polls and learns. */
export class Sources {
  readonly #byChain = new Map<string, Source>();
  readonly #explorers: Explorers;

  constructor(
    private readonly settings: Settings,
    private readonly meter: Meter = () => undefined,
  ) {
    this.#explorers = new Explorers(settings);
  }

  of(key: string): Source {
    return ensure(this.#byChain, key, () => {
      const chain = findChain(key);
      if (chain?.family !== "evm") throw new Fault("misconfigured", `bridgeflow has no source for the chain ${key}`);
      return new EvmSource(chain, this.endpointsOf(chain), this.meter, this.#explorers.of(chain));
    });
  }

  endpointsOf(chain: Chain): readonly string[] {
    return this.settings.endpoints[rpcSetting(chain.key)] ?? chain.publicEndpoints;
  }
}
