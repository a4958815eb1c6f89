import { at, defineBridge, escrow } from "../src/kit/index.js";

export default defineBridge({
  id: 87,
  name: "lighter",
  slug: "lighter-bridge",
  displayName: "Lighter",
  url: "https://lighter.xyz/",
  icon: "icons:lighter",
  protocolId: "6042",
  destinationChain: "lighter",
  firstBlocks: { ethereum: 21_642_011 },
  watches: at({ ethereum: "0x3b4d794a66304f130a4db8f2551b0070dfcf5ca7" }, escrow()),
});
