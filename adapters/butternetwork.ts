import { tron } from "../src/kit/families/tron.js";
import { vaults } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "bsc", "polygon", "arbitrum", "base", "optimism", "xlayer", "klaytn", "linea", "unichain", "mantle",
  "blast", "merlin", "scroll",
];

export default defineBridge({
  id: 47,
  name: "butternetwork",
  displayName: "Butter Network",
  url: "",
  icon: "icons:butter-network",
  protocolId: "2364",
  destinationChain: "map",
  watches: vaults({
    ...on(chains, "0x0000317bec33af037b5fab2028f52d14658f6a56"),
    tron: tron("TXsDYB9ovFEFg4cja6gn1t1tpmrnSbYhHA"),
  }),
});
