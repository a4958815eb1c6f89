import { originalSide, wrappedSide } from "../src/kit/families/wrapped-assets.js";
import { at, defineBridge, on } from "../src/kit/index.js";

export default defineBridge({
  id: 55,
  name: "fuse",
  displayName: "Fuse Bridge",
  url: "https://console.fuse.io/bridge",
  icon: "chain:fuse",
  destinationChain: "fuse",
  watches: [
    at(
      {
        ...on(["polygon", "arbitrum"], "0xe453d6649643f1f460c371dc3d1da98f7922fe51"),
        optimism: "0xeed9154f63f6f0044e6b00dddefd895b5b4ed580",
      },
      wrappedSide,
    ),
    at(
      {
        polygon: "0x8f5d6332ed11338d2da4faac6675e9a6757bec8b",
        ethereum: "0x95f51f18212c6bcffb819fdb2035e5757954b7b9",
        ...on(["bsc", "arbitrum", "optimism"], "0x081df5af5d022d4a4a4520d4d0d336b8432fdbbb"),
      },
      originalSide,
    ),
  ],
});
