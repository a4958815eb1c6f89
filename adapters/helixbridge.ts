import { at, chainById, type ChainKey, defineBridge, deposit, on, withdrawal } from "../src/kit/index.js";

// prettier-ignore
const chains: ChainKey[] = [
  "arbitrum", "darwinia", "polygon", "bsc", "linea", "mantle", "scroll", "optimism", "xdai", "moonbeam", "base", "avax",
];

const locked = deposit(
  "event TokenLocked((uint256 remoteChainId, address provider, address sourceToken, address targetToken, uint112 totalFee, uint112 amount, address receiver, uint256 timestamp) params, bytes32 transferId, uint112 targetAmount, uint112 fee)",
  async ({ args: { params, transferId }, tx }) => ({
    from: (await tx()).from,
    to: params.receiver,
    token: params.sourceToken,
    amount: params.amount,
    farChain: chainById(params.remoteChainId),
    messageKey: transferId,
  }),
);

const filled = withdrawal(
  "event TransferFilledExt(bytes32 transferId, (uint256 remoteChainId, address provider, address sourceToken, address targetToken, uint112 sourceAmount, uint112 targetAmount, address receiver, uint256 timestamp) params)",
  ({ args: { params, transferId } }) => ({
    from: params.provider,
    to: params.receiver,
    token: params.targetToken,
    amount: params.targetAmount,
    farChain: chainById(params.remoteChainId),
    messageKey: transferId,
  }),
);

export default defineBridge({
  id: 64,
  name: "helixbridge",
  displayName: "Helixbox",
  url: "https://helix.box",
  icon: "icons:helixbridge",
  // prettier-ignore
  firstBlocks: {
    arbitrum: 175050634, blast: 459939, darwinia: 2013481, linea: 1938417, mantle: 51738488, optimism: 115540206,
    polygon: 52848029,
  },
  watches: at(
    {
      ...on(chains, "0xba5d580b18b6436411562981e02c8a9aa1776d10"),
      blast: "0xb180d7dcb5cc161c862ad60442fa37527546cafc",
      morph: "0xccd566f8da3643a9948a1509cde0d0324d32d19b",
    },
    locked,
    filled,
  ),
});
