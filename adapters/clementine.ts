import { at, defineBridge, deposit, NATIVE, withdrawal } from "../src/kit/index.js";

/** Every peg-in and peg-out is of 10 cBTC. */
const peg = { token: NATIVE, amount: 10n * 10n ** 18n };

const peggedIn = withdrawal(
  "event Deposit(bytes32 wtxId, bytes32 txId, address recipient, uint256 timestamp, uint256 depositId)",
  ({ args, emitter }) => ({ ...peg, from: emitter, to: args.recipient, messageKey: args.txId }),
);

const peggedOut = deposit(
  "event Withdrawal((bytes32 txId, bytes4 outputId) utxo, uint256 index, uint256 timestamp)",
  async ({ emitter, tx }) => ({ ...peg, from: (await tx()).from, to: emitter }),
);

export default defineBridge({
  id: 108,
  name: "clementine",
  displayName: "Clementine",
  url: "https://citrea.xyz/",
  icon: "chain:citrea",
  destinationChain: "bitcoin",
  watches: at({ citrea: "0x3100000000000000000000000000000000000002" }, peggedIn, peggedOut),
});
