import { FIRST_BLOCKS } from "../src/kit/families/layerzero-deployments.js";
import { CITREA_USDT } from "../src/kit/families/layerzero-ofts.js";
import { ofts } from "../src/kit/families/layerzero.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 110,
  name: "citrea-usdt",
  slug: "citrea-usdt",
  displayName: "Citrea USDT.e Bridge",
  url: "https://citrea.xyz/",
  icon: "chain:citrea",
  firstBlocks: FIRST_BLOCKS,
  watches: ofts(CITREA_USDT),
});
