import { wallets } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const routerChains: ChainKey[] = [
  "ethereum", "polygon", "bsc", "arbitrum", "optimism", "polygon_zkevm", "arbitrum_nova", "linea", "base", "manta",
  "scroll", "merlin", "btr", "mint", "kroma", "zora", "blast", "taiko", "zklink", "mode",
];

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "polygon", "avax", "bsc", "arbitrum", "optimism", "era", "polygon_zkevm", "arbitrum_nova", "xlayer",
  "op_bnb", "linea", "base", "metis", "manta", "mantle", "scroll", "merlin", "bsquared", "btr", "mint", "kroma", "zora",
  "gravity", "bob", "blast", "taiko", "zklink", "mode",
];

const routers = on(routerChains, "0xdcd3979c23b0a375e276f33c65c70b4199d0af5a");

export default defineBridge({
  id: 74,
  name: "retrobridge",
  displayName: "RetroBridge",
  url: "https://retrobridge.io/",
  icon: "icons:retrobridge",
  watches: wallets(on(chains, "0x009905bf008cca637185eeafe8f51bb56dd2aca7"), { calls: [], routers }),
});
