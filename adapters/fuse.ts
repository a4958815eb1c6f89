import { FIRST_BLOCKS } from "../src/kit/families/layerzero-deployments.js";
import { FUSE_ORIGINAL, FUSE_WRAPPED } from "../src/kit/families/layerzero-ofts.js";
import { originalSide, wrappedSide } from "../src/kit/families/wrapped-assets.js";
import { at, defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 55,
  name: "fuse",
  displayName: "Fuse Bridge",
  url: "https://console.fuse.io/bridge",
  icon: "chain:fuse",
  destinationChain: "fuse",
  firstBlocks: FIRST_BLOCKS,
  watches: [at(FUSE_WRAPPED, wrappedSide), at(FUSE_ORIGINAL, originalSide)],
});
