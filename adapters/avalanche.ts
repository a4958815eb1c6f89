import { at, defineBridge, escrow } from "../src/kit/index.js";

export default defineBridge({
  id: 3,
  name: "avalanche",
  displayName: "Avalanche Bridge",
  url: "https://core.app/",
  icon: "chain:avalanche",
  protocolId: "4972",
  destinationChain: "avax",
  watches: at({ ethereum: "0x8eb8a3b98659cce290402893d0123abb75e3ab28" }, escrow()),
});
