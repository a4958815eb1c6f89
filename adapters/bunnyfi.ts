import { wallets } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "arbitrum", "optimism", "base", "linea", "blast", "scroll", "bsc", "mode", "manta", "zkfair", "merlin",
  "bsquared", "btr", "taiko", "zklink", "xlayer", "polygon_zkevm", "era",
];

export default defineBridge({
  id: 67,
  name: "bunnyfi",
  displayName: "Bunnyfi",
  url: "https://bunnyfi.network",
  icon: "icons:bunnyfi",
  protocolId: "4986",
  watches: wallets(on(chains, "0x0000000000d310f8802cc91f198d14bc2303230b"), { calls: ["0x535741"] }),
});
