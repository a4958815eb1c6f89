import { wallets } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "arbitrum", "optimism", "base", "linea", "blast", "polygon", "scroll", "bsc", "taiko", "zklink", "op_bnb",
  "xlayer", "polygon_zkevm", "era",
];

export default defineBridge({
  id: 65,
  name: "memebridge",
  displayName: "MeMeBridge",
  url: "https://memebridge.xyz/#/bridge",
  icon: "icons:memebridge",
  watches: wallets(on(chains, "0x623777cc098c6058a46cf7530f45150ff6a8459d"), { calls: ["0x535741"] }),
});
