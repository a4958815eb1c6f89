import { agglayer } from "../src/kit/families/agglayer.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 23,
  name: "polygon_zkevm",
  displayName: "Polygon zkEVM Bridge",
  url: "https://portal.polygon.technology/",
  icon: "chain:polygon zkevm",
  protocolId: "3785",
  destinationChain: "polygon_zkevm",
  firstBlocks: { ethereum: 16_896_718 },
  watches: agglayer(["ethereum"], "polygon_zkevm"),
});
