import { agglayer } from "../src/kit/families/agglayer.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 97,
  name: "agglayer",
  displayName: "Agglayer",
  url: "https://agglayer.dev/",
  icon: "icons:agglayer",
  protocolId: "6296",
  firstBlocks: { ethereum: 16_896_718 },
  watches: agglayer(["ethereum", "katana", "polygon_zkevm", "ternoa", "xlayer"]),
});
