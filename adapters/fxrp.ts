import { at, defineBridge, deposit, ERC20_TRANSFER, type Event, withdrawal, ZERO_ADDRESS } from "../src/kit/index.js";

const moved = ({ args, emitter }: Event<{ from: string; to: string; value: bigint }>) => ({
  from: args.from === ZERO_ADDRESS ? emitter : args.from,
  to: args.to === ZERO_ADDRESS ? emitter : args.to,
  token: emitter,
  amount: args.value,
});

const burned = deposit(ERC20_TRANSFER, moved, { to: ZERO_ADDRESS });
const minted = withdrawal(ERC20_TRANSFER, moved, { from: ZERO_ADDRESS });

export default defineBridge({
  id: 100,
  name: "fxrp",
  slug: "flare",
  displayName: "FAssets",
  url: "https://flare.network/products/fassets",
  icon: "chain:flare",
  protocolId: "6772",
  destinationChain: "ripple",
  watches: at({ flare: "0xad552a648c74d49e10027ab8a618a3ad4901c5be" }, burned, minted),
});
