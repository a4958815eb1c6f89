import {
  addressOf,
  type Args,
  at,
  chainById,
  type ChainKey,
  DAY,
  defineBridge,
  deposit,
  dollars,
  type Event,
  fromApi,
  instant,
  isoOf,
  NO_TOKEN,
  withdrawal,
  z,
} from "../src/kit/index.js";

// Polygon and BSC are read from their routers' logs. Those routers also serve other chains, through Across. What
// begins or ends on a chain that is read from the API is booked there, and not at the router.

const FROM_API: ChainKey[] = ["ethereum", "arbitrum", "base", "optimism", "bob", "bsquared"];

/** From TeleportDAO/teleswap-contracts-evm. */
const DEPLOYMENTS = {
  polygon: {
    teleBtc: "0x3bf668fe1ec79a84ca8481cead5dbb30d61cc685",
    transfers: "0x04367d74332137908bef9acc0ab00a299a823707",
    swaps: "0xd1e9ff33ec28f9dd8d99e685a2b0f29dcaa095a3",
    burns: "0x0009876c47f6b2f0bcb41eb9729736757486c75f",
    connector: "0xe0166434a2ad67536b5fdafcc9a6c1b41cc5e085",
  },
  bsc: {
    teleBtc: "0xc58c1117da964aebe91fef88f6f5703e79bda574",
    transfers: "0xa38ad0d52b89c20c2229e916358d2ceb45bec5ff",
    swaps: "0xca5416364720c7324a547d39b1db496a2dcd4f0d",
    burns: "0x2787d48e0b74125597dd479978a5de09bb9a3c15",
    connector: "0x9b95dc17acfd8e028f192971165ae7be76e6a954",
  },
};

const SWAP_END =
  "uint256 indexed speed, address indexed teleporter, bytes32 bitcoinTx, uint256 app, uint256 thirdParty, uint256[5] fees, uint256 destination";

const SWAPS = [
  `event NewWrapAndSwap(address locker, address indexed user, address[2] tokens, uint256[2] amounts, ${SWAP_END})`,
  `event NewWrapAndSwapV2(address locker, bytes32 indexed user, bytes32[2] tokens, uint256[2] amounts, ${SWAP_END})`,
  `event NewWrapAndSwapV2(address locker, bytes32 indexed user, bytes32[3] tokens, uint256[3] amounts, ${SWAP_END})`,
  `event NewWrapAndSwapV3(address locker, bytes32 indexed user, bytes32[2] tokens, uint256[2] amounts, ${SWAP_END})`,
] as const;

/** Every row is the teleBTC that was paid out or given up, whatever it was swapped for. */
function routers(chain: ChainKey, { teleBtc: token, transfers, swaps, burns, connector }: typeof DEPLOYMENTS.bsc) {
  const paid = ({ args, emitter }: Event<{ user: string; bitcoinTx: string }>, amount = 0n) => ({
    from: emitter,
    to: addressOf(args.user),
    token,
    amount,
    messageKey: args.bitcoinTx,
  });
  const swapped = (event: Event<Args<(typeof SWAPS)[number]>>) =>
    FROM_API.some((key) => key === chainById(event.args.destination)) ? undefined : paid(event, event.args.amounts[0]);
  // The connector unwraps for users of other chains, and the swaps' router to refund a failed swap.
  const taken = ({ args: { user }, emitter }: Event<{ user: string }>, amount = 0n) =>
    user === connector || user === swaps ? undefined : { from: user, to: emitter, token, amount };
  return [
    at(
      { [chain]: transfers },
      withdrawal(
        "event NewWrap(bytes32 bitcoinTx, bytes indexed script, address locker, address indexed user, address teleporter, uint256[2] amounts, uint256[4] fees, uint256 thirdParty, uint256 destination)",
        (event) => paid(event, event.args.amounts[1]),
      ),
      withdrawal(
        "event CCTransfer(bytes indexed script, uint256 scriptType, address locker, address indexed user, uint256 sent, uint256 received, uint256 indexed speed, address teleporter, uint256 teleporterFee, uint256 relayFee, uint256 protocolFee, bytes32 bitcoinTx)",
        (event) => paid(event, event.args.received),
      ),
    ),
    at(
      { [chain]: swaps },
      SWAPS.map((abi) => withdrawal(abi, swapped)),
      withdrawal(
        "event CCExchange(bytes script, uint256 scriptType, address locker, address indexed user, address[2] tokens, uint256[2] amounts, uint256 indexed speed, address indexed teleporter, uint256 teleporterFee, bytes32 bitcoinTx, uint256 app)",
        (event) => paid(event, event.args.amounts[0]),
      ),
    ),
    at(
      { [chain]: burns },
      deposit(
        "event NewUnwrap(bytes script, uint8 scriptType, address locker, address indexed user, uint256 request, uint256 indexed deadline, uint256 thirdParty, address inputToken, uint256[3] amounts, uint256[4] fees)",
        (event) => taken(event, event.args.amounts[1]),
      ),
      deposit(
        "event CCBurn(address indexed user, bytes script, uint8 scriptType, uint256 inputAmount, address inputToken, uint256 amount, uint256 burnt, address locker, uint256 request, uint256 indexed deadline)",
        (event) => taken(event, event.args.amount),
      ),
    ),
  ];
}

const network = z
  .object({ name: z.string(), chainId: z.number().nullish() })
  .transform(({ name, chainId }) => chainById(chainId ?? NaN) ?? name.toLowerCase());
const token = z.object({ contractAddress: z.string().nullish() }).nullish();

const request = z.object({
  id: z.union([z.string(), z.number()]).transform(String),
  type: z.string(),
  createdAt: instant,
  fromAddress: z.string().nullish(),
  toAddress: z.string().nullish(),
  fromNetwork: network,
  toNetwork: network,
  inputToken: token,
  outputToken: token,
  inputTokenAmountUSD: dollars.nullish(),
  targetEvent: z.object({ targetTransaction: z.object({ txId: z.string() }).nullish() }).nullish(),
});

function legs(row: z.infer<typeof request>) {
  const txHash = row.targetEvent?.targetTransaction?.txId;
  if (!txHash) return [];
  // A wrap brings bitcoin to this chain, so here it is paid out.
  const isDeposit = row.type !== "Wrap" && row.type !== "WrapAndSwap";
  const [chain, token] = isDeposit ? [row.fromNetwork, row.inputToken] : [row.toNetwork, row.outputToken];
  if (chain in DEPLOYMENTS) return [];
  return [
    {
      ...{ chain, isDeposit, txHash, messageKey: row.id },
      token: token?.contractAddress || NO_TOKEN,
      usd: row.inputTokenAmountUSD ?? undefined,
      from: row.fromAddress ?? undefined,
      to: row.toAddress ?? undefined,
    },
  ];
}

export default defineBridge({
  id: 94,
  name: "teleswap",
  displayName: "Teleswap",
  url: "https://teleswap.xyz/",
  icon: "icons:teleswap",
  protocolId: "5350",
  destinationChain: "bitcoin",
  watches: [
    routers("polygon", DEPLOYMENTS.polygon),
    routers("bsc", DEPLOYMENTS.bsc),
    fromApi(FROM_API, {
      name: "TELESWAP",
      url: "https://api.teleportdao.xyz",
      path: "/api/v2/teleswap/requests",
      requestsAMinute: 120,
      settlesAfter: 2 * DAY,
      window: DAY,
      query: ({ from, to }) => ({
        createdAtAfter: isoOf(from),
        createdAtBefore: isoOf(to),
        filter: "done",
        order: "desc",
        limit: 100,
      }),
      paging: { by: "offset", parameter: "offset" },
      page: z.object({ data: z.array(request) }).transform(({ data }) => ({ records: data })),
      identify: ({ id, createdAt }) => ({ id, time: createdAt }),
      legs,
    }),
  ],
});
