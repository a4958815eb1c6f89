import { hashOfText } from "../src/kit/families/contracts.js";
import { movesBefore, needed } from "../src/kit/families/neighbours.js";
import { addressOf, at, chainById, defineBridge, deposit, type Event, on, withdrawal } from "../src/kit/index.js";

async function sent({ args, tx, txHash }: Event<{ to: string; chainId: bigint; token: string; amount: bigint }>) {
  const { token, amount } = args;
  // The other leg calls this hash its kappa.
  const messageKey = hashOfText(txHash);
  return {
    from: (await tx()).from,
    to: addressOf(args.to),
    token,
    amount,
    farChain: chainById(args.chainId),
    messageKey,
  };
}

type Payout = Event<{ to: string; token: string; amount: bigint; kappa: string }>;

const paid = ({ args, emitter }: Payout, amount = args.amount, token = args.token) => ({
  from: emitter,
  to: args.to,
  token,
  amount,
  messageKey: args.kappa,
});

/** After a swap the event gives the amount of the token that came out, but names the one that went in. */
async function swapped(event: Payout & Event<{ swapSuccess: boolean }>) {
  if (!event.args.swapSuccess) return paid(event);
  const moves = await movesBefore(event);
  const { amount, token } = needed(
    "the swap's payout",
    moves.find(({ from }) => from === event.emitter),
  );
  return paid(event, amount, token);
}

const SENT = "address indexed to, uint256 chainId, address token, uint256 amount";
const PAID = "address indexed to, address token, uint256 amount, uint256 fee";
const SWAP = "uint8 tokenIndexFrom, uint8 tokenIndexTo, uint256 minDy, uint256 deadline";
const REMOVE = "uint8 swapTokenIndex, uint256 swapMinAmount, uint256 swapDeadline";

const bridge = [
  deposit(`event TokenDeposit(${SENT})`, sent),
  deposit(`event TokenDepositAndSwap(${SENT}, ${SWAP})`, sent),
  deposit(`event TokenRedeem(${SENT})`, sent),
  deposit(`event TokenRedeemAndSwap(${SENT}, ${SWAP})`, sent),
  deposit(`event TokenRedeemAndRemove(${SENT}, ${REMOVE})`, sent),
  deposit("event TokenRedeemV2(bytes32 indexed to, uint256 chainId, address token, uint256 amount)", sent),
  // Only this payout's amount includes the fee.
  withdrawal(`event TokenWithdraw(${PAID}, bytes32 indexed kappa)`, (event) =>
    paid(event, event.args.amount - event.args.fee),
  ),
  withdrawal(`event TokenMint(${PAID}, bytes32 indexed kappa)`, (event) => paid(event)),
  withdrawal(`event TokenMintAndSwap(${PAID}, ${SWAP}, bool swapSuccess, bytes32 indexed kappa)`, swapped),
  withdrawal(`event TokenWithdrawAndRemove(${PAID}, ${REMOVE}, bool swapSuccess, bytes32 indexed kappa)`, swapped),
];

const rfq = [
  deposit(
    "event BridgeRequested(bytes32 indexed transactionId, address indexed sender, bytes request, uint32 destChainId, address originToken, address destToken, uint256 originAmount, uint256 destAmount, bool sendChainGas)",
    ({ args, emitter }) => ({
      from: args.sender,
      to: emitter,
      token: args.originToken,
      amount: args.originAmount,
      farChain: chainById(args.destChainId),
      messageKey: args.transactionId,
    }),
  ),
  withdrawal(
    "event BridgeRelayed(bytes32 indexed transactionId, address indexed relayer, address indexed to, uint32 originChainId, address originToken, address destToken, uint256 originAmount, uint256 destAmount, uint256 chainGasAmount)",
    ({ args, emitter }) => ({
      from: emitter,
      to: args.to,
      token: args.destToken,
      amount: args.destAmount,
      farChain: chainById(args.originChainId),
      messageKey: args.transactionId,
    }),
  ),
];

export default defineBridge({
  id: 11,
  name: "synapse",
  displayName: "Synapse",
  url: "https://synapseprotocol.com/",
  icon: "icons:synapse",
  protocolId: "657",
  // prettier-ignore
  firstBlocks: {
    arbitrum: 657404, aurora: 56092179, avax: 3376709, base: 2047546, blast: 217599, bsc: 10065475, ethereum: 13033669,
    fantom: 18503502, metis: 1029278, moonbeam: 173355, moonriver: 890949, optimism: 30718, polygon: 18026806,
    scroll: 5124895,
  },
  watches: [
    at(
      {
        ...on(["aurora", "moonriver"], "0xaed5b25be1c3163c907a471082640450f928ddfe"),
        ...on(["fantom", "optimism"], "0xaf41a65f786339e7911f4acdad6bd49426f2dc6b"),
        arbitrum: "0x6f4e8eba4d337f874ab57478acc2cb5bacdc19c9",
        avax: "0xc05e61d0e7a63d27546389b7ad62fdff5a91aace",
        bsc: "0xd123f70ae324d34a9e76b67a27bf77593ba8749f",
        ethereum: "0x2796317b0ff8538f253012862c06787adfb8ceb6",
        moonbeam: "0x84a420459cd31c3c34583f67e0f0fb191067d32f",
        polygon: "0x8f5bbb2bb8c2ee94639e55d5f41de9b4839c1280",
        base: "0xf07d1c752fab503e47fef309bf14fbdd3e867089",
        metis: "0x06fea8513ff03a0d3f61324da709d4cf06f42a5c",
        blast: "0x55769baf6ec39b3bf4aae948eb890ea33307ef3c",
      },
      bridge,
    ),
    at(
      {
        ...on(
          ["arbitrum", "bsc", "ethereum", "optimism", "base", "scroll"],
          "0x5523d3c98809dddb82c686e152f5c58b1b0fb59e",
        ),
        ...on(["blast", "linea"], "0x34f52752975222d5994c206ce08c1d5b329f24dd"),
      },
      rfq,
    ),
  ],
});
