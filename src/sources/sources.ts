import { type Chain, type Family, findChain } from "../model/chains.js";
import { ensure } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import { rpcSetting, type Settings } from "../runtime/settings.js";
import { Explorers } from "./evm/explorer.js";
import { EvmSource } from "./evm/source.js";
import type { Meter, Setup, Source } from "./source.js";

/** The sources beside the EVM's. Each is loaded on first use, so that no other process pays for its libraries. */
const FAMILIES: { [F in Family]?: (setup: Setup) => Promise<Source> } = {
  cosmos: async (setup) => new (await import("./cosmos/source.js")).CosmosSource(setup),
  solana: async (setup) => new (await import("./solana/source.js")).SolanaSource(setup),
  stellar: async (setup) => new (await import("./stellar/source.js")).StellarSource(setup),
  sui: async (setup) => new (await import("./sui/source.js")).SuiSource(setup),
  tron: async (setup) => new (await import("./tron/source.js")).TronSource(setup),
};

function onFirstUse(load: () => Promise<Source>): Source {
  let loading: Promise<Source> | undefined;
  const source = () => (loading ??= load());
  return {
    tip: async (previous) => (await source()).tip(previous),
    poll: async () => (await source()).poll(),
    mark: async (position, errand) => (await source()).mark(position, errand),
    open: async (bridge) => (await source()).open(bridge),
    describe: async (token) => (await source()).describe(token),
    locate: async (txHash) => (await source()).locate?.(txHash),
  };
}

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
      const { settings, meter } = this;
      if (chain?.family === "evm")
        return new EvmSource(chain, this.endpointsOf(chain), meter, this.#explorers.of(chain));
      const load = chain && FAMILIES[chain.family];
      if (!load) throw new Fault("misconfigured", `bridgeflow has no source for the chain ${key}`);
      return onFirstUse(() => load({ chain, endpoints: this.endpointsOf(chain), settings, meter }));
    });
  }

  endpointsOf(chain: Chain): readonly string[] {
    return this.settings.endpoints[rpcSetting(chain.key)] ?? chain.publicEndpoints;
  }
}
