import { apiOn, asReadBy, type Bridge } from "../kit/bridge.js";
import { type Chain, type Family, findChain } from "../model/chains.js";
import { ensure } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import type { Shelf } from "../model/listing.js";
import { archiveOf, ceilingSetting, rpcSetting, type Settings } from "../runtime/settings.js";
import type { Database } from "../store/database.js";
import { MemoryShelf } from "./api/memory-shelf.js";
import { ApiSource } from "./api/source.js";
import { Explorers } from "./evm/explorer.js";
import { EvmSource } from "./evm/source.js";
import { type CallMade, Meter, onTab } from "./meter.js";
import type { Setup, Source, TokenDetails } from "./source.js";

/** The sources beside the EVM's. Each is loaded on first use, so that no other process pays for its libraries. */
const FAMILIES: { [F in Family]?: (setup: Setup) => Promise<Source> } = {
  bitcoin: async (setup) => new (await import("./bitcoin/source.js")).BitcoinSource(setup),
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
    inspect: async (announced, bridges) => (await source()).inspect?.(announced, bridges),
    open: async (bridge, chain) => (await source()).open(bridge, chain),
    survey: async (bridges, range, errand) => (await source()).survey?.(bridges, range, errand),
    describe: async (token) => (await source()).describe(token),
    locate: async (txHash) => (await source()).locate?.(txHash),
  };
}

const noSource = (key: string) => new Fault("misconfigured", `bridgeflow has no source for the chain ${key}`);

function chainOf(key: string): Chain {
  const chain = findChain(key);
  if (!chain) throw noSource(key);
  return chain;
}

/** One source for each chain and each API, so that its streams share what it polls and learns. */
export class Sources {
  readonly #byChain = new Map<string, Source>();
  readonly #byApi = new Map<string, Source>();
  readonly #explorers: Explorers;

  constructor(
    private readonly settings: Settings,
    private readonly count?: (call: CallMade) => void,
    private readonly sql?: Database,
    private readonly shelfFor: (api: string) => Shelf = () => new MemoryShelf(),
  ) {
    this.#explorers = new Explorers(settings);
  }

  /** Where a stream's transfers come from: the protocol's API, or else the chain. */
  feeding(bridge: Bridge, chain: string): Source {
    const api = apiOn(bridge, chain);
    if (!api) return this.#reading(asReadBy(bridge, chainOf(chain)));
    const { settings, count } = this;
    const key = `${bridge.name} ${api.name}`;
    const create = () => new ApiSource(bridge, api, this.shelfFor(key), { settings, meter: new Meter(count) });
    return ensure(this.#byApi, key, create);
  }

  /** Asks the token's chain, whatever the source of its transfers. */
  readonly describe = async (key: string, token: string): Promise<TokenDetails> => {
    const chain = findChain(key);
    if (!chain || (chain.family !== "evm" && !FAMILIES[chain.family])) return {};
    return this.#reading(chain.cometBft && !token.startsWith("0x") ? chain.cometBft : chain).describe(token);
  };

  of(key: string): Source {
    return this.#reading(chainOf(key));
  }

  #reading(chain: Chain): Source {
    return ensure(this.#byChain, this.#nameOf(chain), () => {
      const setup = this.setupOf(chain);
      if (chain.family === "evm") return new EvmSource(chain, setup.endpoints, setup.meter, this.#explorers.of(chain));
      const load = FAMILIES[chain.family];
      if (!load) throw noSource(chain.key);
      return onFirstUse(() => load(setup));
    });
  }

  setupOf(chain: Chain): Setup {
    const { settings, sql } = this;
    const name = this.#nameOf(chain);
    const ceiling = settings.ceilings[ceilingSetting(name)] ?? settings.ceilings[ceilingSetting(chain.key)];
    const meter = new Meter(this.count, { setting: rpcSetting(name), ceiling, sql });
    return { chain, endpoints: this.endpointsOf(chain), settings, meter, sql };
  }

  /** Once `<CHAIN>_RPC` is set, no public endpoint is contacted for that chain, by either of its sources. */
  endpointsOf(chain: Chain): readonly string[] {
    const { endpoints } = this.settings;
    return (
      endpoints[rpcSetting(this.#nameOf(chain))] ?? (endpoints[rpcSetting(chain.key)] ? [] : chain.publicEndpoints)
    );
  }

  /** What the settings of the source that serves the work at hand are named after. */
  #nameOf({ key, sourceKey = key }: Chain): string {
    const archive = archiveOf(sourceKey);
    return onTab.getStore() && this.settings.endpoints[rpcSetting(archive)] ? archive : sourceKey;
  }
}
