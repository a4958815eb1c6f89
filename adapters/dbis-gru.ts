import { at, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

const home = [
  deposit(
    "event Locked(address indexed canonicalToken, address indexed user, uint256 amount)",
    ({ args, emitter }) => ({ from: args.user, to: emitter, token: args.canonicalToken, amount: args.amount }),
  ),
  withdrawal(
    "event Released(address indexed canonicalToken, address indexed recipient, uint256 amount)",
    ({ args, emitter }) => ({ from: emitter, to: args.recipient, token: args.canonicalToken, amount: args.amount }),
  ),
];

const farChain = "dfio_meta_main";

const mirror = [
  deposit(
    "event Burned(address indexed canonicalToken, address indexed mirroredToken, address indexed user, uint256 amount)",
    ({ args, emitter }) => ({ from: args.user, to: emitter, token: args.mirroredToken, amount: args.amount, farChain }),
  ),
  withdrawal(
    "event Minted(address indexed canonicalToken, address indexed mirroredToken, address indexed recipient, uint256 amount)",
    ({ args, emitter }) => ({
      from: emitter,
      to: args.recipient,
      token: args.mirroredToken,
      amount: args.amount,
      farChain,
    }),
  ),
];

export default defineBridge({
  id: 113,
  name: "dbis-gru",
  displayName: "DBIS GRU Bridge",
  url: "https://explorer.d-bis.org/",
  icon: "chain:defi-oracle-meta",
  watches: [
    at({ dfio_meta_main: "0x152ed3e9912161b76bdfd368d0c84b7c31c10de7" }, home),
    at({ ethereum: "0x2bf74583206a49be07e0e8a94197c12987abd7b5" }, mirror),
  ],
});
