import { vaults } from "../src/kit/families/wallets.js";
import { type ChainKey, defineBridge, on } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "ethereum", "polygon", "fantom", "avax", "bsc", "arbitrum", "optimism", "aurora", "era", "kava", "moonbeam",
  "moonriver", "cronos", "polygon_zkevm", "linea", "base", "metis", "manta", "mantle", "scroll", "celo", "xdai",
  "merlin", "bsquared", "zkfair", "btr",
];

export default defineBridge({
  id: 28,
  name: "meson",
  displayName: "Meson",
  url: "https://meson.fi/",
  icon: "icons:meson",
  protocolId: "4536",
  watches: vaults(on(chains, "0x25ab3efd52e6470681ce037cd546dc60726948d3")),
});
