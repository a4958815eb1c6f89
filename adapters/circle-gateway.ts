import { chainOfDomain } from "../src/kit/families/circle-domains.js";
import { addressOf, at, defineBridge, deposit, type Movement, on, withdrawal } from "../src/kit/index.js";

/** Gateway also burns and mints on one and the same chain, which bridges nothing. */
function across(chain: string, domain: bigint, movement: Movement) {
  const farChain = chainOfDomain(domain);
  return farChain === chain ? undefined : { ...movement, farChain };
}

const burned = deposit(
  "event GatewayBurned(address indexed token, address indexed depositor, bytes32 indexed transferSpecHash, uint32 destinationDomain, bytes32 destinationRecipient, address signer, uint256 value, uint256 fee, uint256 fromAvailable, uint256 fromWithdrawing)",
  ({ args, chain }) =>
    across(chain, args.destinationDomain, {
      from: args.depositor,
      to: addressOf(args.destinationRecipient),
      token: args.token,
      amount: args.value,
      messageKey: args.transferSpecHash,
    }),
);

const minted = withdrawal(
  "event AttestationUsed(address indexed token, address indexed recipient, bytes32 indexed transferSpecHash, uint32 sourceDomain, bytes32 sourceDepositor, bytes32 sourceSigner, uint256 value)",
  ({ args, chain }) =>
    across(chain, args.sourceDomain, {
      from: addressOf(args.sourceDepositor),
      to: args.recipient,
      token: args.token,
      amount: args.value,
      messageKey: args.transferSpecHash,
    }),
);

const CHAINS = [
  "ethereum",
  "avax",
  "optimism",
  "arbitrum",
  "base",
  "polygon",
  "unichain",
  "sonic",
  "wc",
  "sei",
  "hyperliquid",
] as const;

export default defineBridge({
  id: 114,
  name: "circle-gateway",
  displayName: "Circle Gateway",
  url: "https://www.circle.com/gateway",
  icon: "protocols:circle_cctp",
  firstBlocks: { ethereum: 22_969_188 },
  watches: [
    at(on(CHAINS, "0x77777777dcc4d5a8b6e418fd04d8997ef11000ee"), burned),
    at(on(CHAINS, "0x2222222d7164433c4c09b0b0d809a9b52c04c205"), minted),
  ],
});
