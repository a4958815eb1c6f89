import { at, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

const unwrapped = deposit("event Unwrap(uint256 amount, uint256 chainId)", async ({ args, emitter, tx }) => ({
  from: (await tx()).from,
  to: emitter,
  token: emitter,
  amount: args.amount,
}));

const minted = withdrawal(
  "event Mint(address to, uint256 amount, address feeAddress, uint256 feeAmount, bytes32 originTxId, uint256 originOutputIndex)",
  ({ args, emitter }) => ({
    from: emitter,
    to: args.to,
    token: emitter,
    amount: args.amount,
    messageKey: `${args.originTxId}:${args.originOutputIndex}`,
  }),
);

export default defineBridge({
  id: 15,
  name: "avalanche-c",
  displayName: "Core Bitcoin Bridge",
  url: "https://core.app/",
  icon: "chain:avalanche",
  protocolId: "4972",
  destinationChain: "bitcoin",
  watches: at({ avax: "0x152b9d0fdc40c096757f570a51e494bd4b943e50" }, unwrapped, minted),
});
