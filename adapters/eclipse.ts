import { at, defineBridge, deposit, NATIVE, withdrawal } from "../src/kit/index.js";

const deposited = deposit(
  "event Deposited(address indexed sender, bytes32 indexed recipient, uint256 amountWei, uint256 amountLamports)",
  ({ args }) => ({ from: args.sender, to: args.recipient, token: NATIVE, amount: args.amountWei }),
);

const claimed = withdrawal(
  "event WithdrawClaimed(address indexed receiver, bytes32 indexed remoteSender, bytes32 indexed messageHash, (bytes32 from, address destination, uint256 amountWei, uint64 withdrawId, address feeReceiver, uint256 feeWei) message)",
  ({ args }) => ({ from: args.remoteSender, to: args.receiver, token: NATIVE, amount: args.message.amountWei }),
);

export default defineBridge({
  id: 83,
  name: "eclipse",
  slug: "eclipse-bridge",
  displayName: "Eclipse Canonical Bridge",
  url: "https://app.eclipse.xyz/bridge",
  icon: "chain:eclipse",
  protocolId: "5564",
  destinationChain: "eclipse",
  watches: at({ ethereum: "0x2b08d7cf7eaff0f5f6623d9fb09b080726d4be11" }, deposited, claimed),
});
