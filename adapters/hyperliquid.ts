import { at, defineBridge, escrow } from "../src/kit/index.js";

const USDC = "0xaf88d065e77c8cc2239327c5edb3a432268e5831";

/** The bridge credits no other token. */
const usdc = escrow({ adjust: (movement) => (movement.token === USDC ? movement : undefined) });

export default defineBridge({
  id: 80,
  name: "hyperliquid",
  slug: "hyperliquid-bridge",
  displayName: "Hyperliquid",
  url: "https://app.hyperliquid.xyz/trade",
  icon: "icons:hyperliquid",
  protocolId: "4481",
  destinationChain: "hyperliquid",
  watches: at({ arbitrum: "0x2df1c51e09aecf9cacb7bc98cb1742757f163df7" }, usdc),
});
