import { vaults } from "../src/kit/families/wallets.js";
import { defineBridge } from "../src/kit/index.js";

export default defineBridge({
  id: 42,
  name: "pnetwork",
  displayName: "pNetwork",
  url: "https://p.network",
  icon: "icons:pnetwork",
  protocolId: "547",
  watches: vaults({
    bsc: "0x76c96b2b3cf96ee305c759a7cd985eaa67634dfc",
    ethereum: ["0xe396757ec7e6ac7c8e5abe7285dde47b98f22db8", "0x112334f50cb6efcff4e35ae51a022dbe41a48135"],
  }),
});
