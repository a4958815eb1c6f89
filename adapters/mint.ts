import { opStack } from "../src/kit/families/op-stack.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 72,
  name: "mint",
  slug: "mint-bridge",
  displayName: "Mint",
  url: "https://bridge.mintchain.io/",
  icon: "icons:mint",
  protocolId: "5218",
  destinationChain: "mint",
  firstBlocks: { ethereum: 19_861_561 },
  watches: opStack({
    standardBridge: "0x2b3f201543adf73160ba42e1a5b7750024f30420",
    portal: "0x59625d1fe0eeb8114a4d13c863978f39b3471781",
  }),
});
