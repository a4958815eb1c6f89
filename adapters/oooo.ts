import { wallets } from "../src/kit/families/wallets.js";
import { defineBridge, on } from "../src/kit/index.js";

export default defineBridge({
  id: 66,
  name: "oooo",
  displayName: "oooo",
  url: "https://oooo.money",
  icon: "icons:oooo",
  watches: wallets(
    on(["arbitrum", "bsc", "merlin", "bsquared", "btr", "rsk"], "0xfe07bc6cb1fc0bf79716ab35c42763e4232e96c8"),
    { calls: ["0x88d695b2"] },
  ),
});
