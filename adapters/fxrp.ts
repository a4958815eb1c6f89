import { at, defineBridge, deposit, ERC20_TRANSFER, type Event, withdrawal } from "../src/kit/index.js";

const NOBODY = `0x${"0".repeat(40)}`;

const moved = ({ args, emitter }: Event<{ from: string; to: string; value: bigint }>) => ({
  from: args.from === NOBODY ? emitter : args.from,
  to: args.to === NOBODY ? emitter : args.to,
  token: emitter,
  amount: args.value,
  farChain: "ripple",
});

const burned = deposit(ERC20_TRANSFER, moved, { to: NOBODY });
const minted = withdrawal(ERC20_TRANSFER, moved, { from: NOBODY });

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
