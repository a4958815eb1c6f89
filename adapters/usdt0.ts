import { FIRST_BLOCKS } from "../src/kit/families/layerzero-deployments.js";
import { USDT0 } from "../src/kit/families/layerzero-ofts.js";
import { ofts } from "../src/kit/families/layerzero.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 92,
  name: "usdt0",
  displayName: "USDT0",
  url: "https://usdt0.to",
  icon: "protocols:usdt0",
  protocolId: "5901",
  firstBlocks: FIRST_BLOCKS,
  watches: ofts(USDT0),
});
