import { wallets } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "arbitrum", "avax", "optimism", "base", "linea", "blast", "polygon", "scroll", "bsc", "mode", "manta",
  "metis", "mantle", "zkfair", "merlin", "bsquared", "btr", "taiko", "telos", "zklink", "op_bnb", "xlayer",
  "polygon_zkevm", "era",
];

export default defineBridge({
  id: 68,
  name: "minibridge",
  displayName: "MiniBridge",
  url: "https://minibridge.chaineye.tools/",
  icon: "icons:minibridge",
  watches: wallets(on(chains, "0x00000000000007736e2f9aa5630b8c812e1f3fc9"), { calls: [] }),
});
