import { CALL_WITH_TOKEN, chainNamed, FIRST_BLOCKS, GATEWAYS, tokenNamed } from "../src/kit/families/axelar.js";
import { movesBefore, needed } from "../src/kit/families/neighbours.js";
import {
  type Addresses,
  addressOf,
  type Args,
  at,
  bytesAt,
  chainById,
  type ChainKey,
  decodeCall,
  defineBridge,
  deposit,
  type Event,
  on,
  withdrawal,
} from "../src/kit/index.js";

const ROUTERS: Addresses = {
  // prettier-ignore
  ...on([
    "ethereum", "arbitrum", "avax", "base", "bsc", "celo", "optimism", "polygon", "linea", "xdai", "sonic", "soneium",
    "moonbeam", "berachain", "hyperliquid", "fantom", "filecoin", "kava", "mantle", "scroll", "imx", "monad", "citrea",
  ], "0xce16f69375520ab01377ce7b88f5ba8c48f8d666"),
  blast: "0x492751ec3c57141deb205ec2da8bfcb410738630",
  fraxtal: "0xdc3d8e1abe590bca428a8a2fc4cfdbd1acf57bd9",
};

/** A route's payload holds its calls, and then the user, who is refunded if they fail. */
const userIn = (payload: string) => addressOf(bytesAt(payload, 32, 32));

// Funds only pass through the router, so a transfer is counted where they go to Axelar and where they come from it.

const sent = deposit(CALL_WITH_TOKEN, async (event) => {
  const { args, chain } = event;
  if (args.sender !== ROUTERS[chain as ChainKey]) return undefined;
  return {
    from: (await event.tx()).from,
    to: args.sender,
    token: await tokenNamed(event),
    amount: args.amount,
    farChain: chainNamed(args.destinationChain),
    messageKey: args.payloadHash,
  };
});

const EXECUTE =
  "(bytes32 commandId, string sourceChain, string sourceAddress, bytes payload, string symbol, uint256 amount)";

async function arrived(event: Event<{ payloadHash: string }>) {
  const { input } = await event.tx();
  const call =
    decodeCall(`function executeWithToken${EXECUTE}`, input) ??
    decodeCall(`function expressExecuteWithToken${EXECUTE}`, input);
  const moves = await movesBefore(event);
  // The first payment to the router is the bridged one. Swaps follow it.
  const bridged = needed(
    "the payment to the router",
    moves.findLast(({ to }) => to === event.emitter),
  );
  return {
    ...bridged,
    from: event.emitter,
    to: call ? userIn(call.payload) : moves[0]?.to,
    farChain: call && chainNamed(call.sourceChain),
    messageKey: event.args.payloadHash,
  };
}

const ORDER =
  "(bytes32 indexed orderHash, (address fromAddress, address toAddress, address filler, address fromToken, address toToken, uint256 expiry, uint256 fromAmount, uint256 fillAmount, uint256 feeRate, uint256 fromChain, uint256 toChain, bytes32 postHookHash) order)";

function coralLeg(
  { orderHash, order }: Args<`event Order${typeof ORDER}`>,
  token: string,
  amount: bigint,
  far: bigint,
) {
  if (order.fromChain === order.toChain) return undefined;
  return {
    from: order.fromAddress,
    to: order.toAddress,
    token,
    amount,
    farChain: chainById(far),
    messageKey: orderHash,
  };
}

const coral = [
  deposit(`event OrderCreated${ORDER}`, ({ args }) => {
    const { fromToken, fromAmount, toChain } = args.order;
    return coralLeg(args, fromToken, fromAmount, toChain);
  }),
  withdrawal(`event OrderFilled${ORDER}`, ({ args }) => {
    const { toToken, fillAmount, fromChain } = args.order;
    return coralLeg(args, toToken, fillAmount, fromChain);
  }),
];

export default defineBridge({
  id: 32,
  name: "squidrouter",
  displayName: "Squid",
  url: "https://www.squidrouter.com/",
  icon: "icons:squid",
  firstBlocks: FIRST_BLOCKS,
  watches: [
    at(GATEWAYS, sent).filter(({ chain }) => chain in ROUTERS),
    at(
      ROUTERS,
      withdrawal("event CrossMulticallExecuted(bytes32 indexed payloadHash)", arrived),
      withdrawal(
        "event CrossMulticallFailed(bytes32 indexed payloadHash, bytes reason, address indexed refundRecipient)",
        arrived,
      ),
    ),
    at(
      {
        // prettier-ignore
        ...on([
    "ethereum", "arbitrum", "avax", "base", "bsc", "blast", "celo", "optimism", "polygon", "linea", "xdai", "sonic",
    "soneium", "moonbeam", "berachain", "hyperliquid",
  ], ["0xfe91aaa1012b47499cfe8758874f2d2c52b22cd8", "0xa4ce01bd7dd91da968a7c4a8d04282a3f5ea06bb", "0xdf4ffda22270c12d0b5b3788f1669d709476111e"]),
      },
      coral,
    ),
  ],
});
