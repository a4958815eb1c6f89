import { FIRST_BLOCKS } from "../src/kit/families/layerzero-deployments.js";
import { CITREA_USDC } from "../src/kit/families/layerzero-ofts.js";
import { ofts } from "../src/kit/families/layerzero.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 109,
  name: "citrea-usdc",
  slug: "citrea-usdc",
  displayName: "Citrea USDC.e Bridge",
  url: "https://citrea.xyz/",
  icon: "chain:citrea",
  firstBlocks: FIRST_BLOCKS,
  watches: ofts(CITREA_USDC),
});
