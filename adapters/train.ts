import { at, defineBridge, deposit, NATIVE, on, withdrawal } from "../src/kit/index.js";

// An atomic swap: the user commits coins on one chain, and a solver locks coins for the user on the other.

const committed = deposit(
  "event TokenCommitted(bytes32 indexed Id, string[] hopChains, string[] hopAssets, string[] hopAddresses, string dstChain, string dstAddress, string dstAsset, address indexed sender, address indexed srcReceiver, string srcAsset, uint256 amount, uint48 timelock)",
  ({ args }) => ({ from: args.sender, to: args.dstAddress, token: NATIVE, amount: args.amount, messageKey: args.Id }),
);

const locked = withdrawal(
  "event TokenLocked(bytes32 indexed Id, bytes32 hashlock, string dstChain, string dstAddress, string dstAsset, address indexed sender, address indexed srcReceiver, string srcAsset, uint256 amount, uint256 reward, uint48 rewardTimelock, uint48 timelock)",
  ({ args }) => ({ from: args.sender, to: args.srcReceiver, token: NATIVE, amount: args.amount, messageKey: args.Id }),
);

export default defineBridge({
  id: 85,
  name: "train",
  displayName: "TRAIN Protocol",
  url: "https://app.train.tech/",
  icon: "icons:train",
  watches: at(
    {
      ethereum: "0x7e6f983f93fd12114dafe0c69d1e55023ee0abcb",
      ...on(["arbitrum", "optimism"], "0x126fc543aa75d1d8511390aeb0a5e49ad8a245bc"),
      era: "0xb4863f53332c89078575320c01e270032f71e486",
      base: "0xae90b87324da77113075e149455c53a88f6a01fb",
      linea: "0x320818eefcf46ed1ec722f3bbc5b463ea1f5b619",
    },
    committed,
    locked,
  ),
});
