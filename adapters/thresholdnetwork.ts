import { at, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

const TBTC = "0x18084fba666a33d37592fa2633fd49a74dd93a88";

const unminted = deposit("event Unminted(address indexed from, uint256 amount)", ({ args, emitter }) => ({
  token: TBTC,
  from: args.from,
  to: emitter,
  amount: args.amount,
}));

// A deposit that was minted optimistically is minted again, for nothing, when it is swept.
const minted = withdrawal("event Minted(address indexed to, uint256 amount)", ({ args, emitter }) =>
  args.amount > 0n ? { token: TBTC, from: emitter, to: args.to, amount: args.amount } : undefined,
);

export default defineBridge({
  id: 78,
  name: "thresholdnetwork",
  displayName: "Threshold Network",
  url: "https://threshold.network/",
  icon: "icons:threshold-network",
  protocolId: "2535",
  destinationChain: "bitcoin",
  firstBlocks: { ethereum: 16_472_741 },
  watches: at({ ethereum: "0x9c070027cdc9dc8f82416b2e5314e11dfb4fe3cd" }, unminted, minted),
});
