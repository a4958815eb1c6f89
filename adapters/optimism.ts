import { opStack } from "../src/kit/families/op-stack.js";
import { at, defineBridge, deposit, escrow, NATIVE } from "../src/kit/index.js";

const teleported = deposit(
  "event EtherReceived(uint256 indexed depositId, address indexed sender, uint256 indexed amount)",
  ({ args }) => ({ from: args.sender, to: args.sender, token: NATIVE, amount: args.amount }),
);

/** Tokens with a bridge of their own. */
const ESCROWS = [
  "0x467194771dae2967aef3ecbedd3bf9a310c76c65", // DAI
  "0x5fd79d46eba7f351fe49bff9e87cdea6c821ef9f", // SNX
  "0x76943c0d61395d8f2edf9060e1533529cae05de6", // wstETH
];

export default defineBridge({
  id: 4,
  name: "optimism",
  slug: "optimism-bridge",
  displayName: "Optimism Gateway",
  url: "https://app.optimism.io/bridge/deposit",
  icon: "chain:optimism",
  protocolId: "3784",
  destinationChain: "optimism",
  watches: [
    opStack({
      standardBridge: "0x99c9fc46f92e8a1c0dec1b1747d010903e884be1",
      portal: "0xbeb5fc579115071764c7423a4f12edde41f106ed",
    }),
    at({ ethereum: ESCROWS }, escrow()),
    at({ ethereum: "0x52ec2f3d7c5977a8e558c8d9c6000b615098e8fc" }, teleported),
  ],
});
