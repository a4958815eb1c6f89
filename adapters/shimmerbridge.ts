import { originalSide, wrappedSide } from "../src/kit/families/wrapped-assets.js";
import { at, defineBridge } from "../src/kit/index.js";

const BRIDGE = "0x9c6d5a71fdd306329287a835e9b8edb7f0f17898";

export default defineBridge({
  id: 45,
  name: "shimmerbridge",
  slug: "shimmerbridge",
  displayName: "Shimmer Bridge",
  url: "https://shimmerbridge.org/bridge",
  icon: "chain:shimmerevm",
  protocolId: "4005",
  watches: [at({ shimmer_evm: BRIDGE }, wrappedSide), at({ ethereum: BRIDGE }, originalSide)],
});
