import { vaults } from "../src/kit/families/wallets.js";
import { defineBridge, on } from "../src/kit/index.js";

export default defineBridge({
  id: 56,
  name: "mesprotocol",
  displayName: "MES Protocol",
  url: "https://www.mesprotocol.com/",
  icon: "icons:mes-protocol",
  watches: vaults({
    ethereum: "0xbfc0e7e964f9445aab8e3f76101ffbdef3eddd96",
    ...on(["optimism", "arbitrum", "base", "linea", "manta"], "0x052848c0e8f73bbcf53001496b2c78b02efe933b"),
    era: "0xcd0e8fb86fb6fc5591bc0801490d33d515ba613f",
  }),
});
