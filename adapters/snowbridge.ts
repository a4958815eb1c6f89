import { at, defineBridge, deposit, escrow, NATIVE } from "../src/kit/index.js";

/** It holds the funds. */
const AGENT = "0xd803472c47a87d7b63e888de53f03b4191b846a8";

const etherSentV1 = deposit(
  "event TokenSent(address indexed token, address indexed sender, uint32 indexed parachain, (uint8 kind, bytes data) recipient, uint128 amount)",
  ({ args }) =>
    args.token === NATIVE
      ? { from: args.sender, to: args.recipient.data, token: NATIVE, amount: args.amount }
      : undefined,
);

const etherSentV2 = deposit(
  "event OutboundMessageAccepted(uint64 nonce, (address origin, (uint8 kind, bytes data)[] assets, (uint8 kind, bytes data) xcm, bytes claimer, uint128 value, uint128 executionFee, uint128 relayerFee) payload)",
  ({ args: { payload } }) =>
    payload.value > 0n ? { from: payload.origin, to: AGENT, token: NATIVE, amount: payload.value } : undefined,
);

export default defineBridge({
  id: 101,
  name: "snowbridge",
  displayName: "Snowbridge",
  url: "https://app.snowbridge.network/",
  icon: "icons:snowbridge",
  destinationChain: "polkadot",
  watches: [
    at({ ethereum: AGENT }, escrow()),
    at({ ethereum: "0x27ca963c279c93801941e1eb8799c23f407d68e7" }, etherSentV1, etherSentV2),
  ],
});
