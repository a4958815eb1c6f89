import type { ChainIds } from "../src/kit/families/contracts.js";
import {
  baseUnits,
  chainById,
  type ChainKey,
  DAY,
  defineBridge,
  dollars,
  fromApi,
  instant,
  MINUTE,
  NATIVE,
  z,
} from "../src/kit/index.js";

// prettier-ignore
const CHAINS: ChainIds = {
  1: "ethereum", 10: "optimism", 56: "bsc", 100: "xdai", 137: "polygon", 143: "monad", 185: "mint", 288: "boba",
  324: "era", 360: "shape", 480: "wc", 690: "redstone", 1101: "polygon_zkevm", 1135: "lisk", 1329: "sei",
  1337: "hyperliquid", 2020: "ronin", 2911: "hychain", 4663: "robinhood", 5000: "mantle", 5031: "somnia", 5112: "ham",
  7560: "cyeth", 8333: "b3", 8453: "base", 33979: "funki", 34443: "mode", 42161: "arbitrum", 42170: "arbitrum_nova",
  43114: "avax", 55244: "spn", 59144: "linea", 60808: "bob", 70700: "pop_apex", 70701: "pop_boss", 81457: "blast",
  534352: "scroll", 543210: "zero_network", 660279: "xai", 747474: "katana", 984122: "forma", 8253038: "bitcoin",
  9286185: "eclipse", 666666666: "degen", 792703809: "solana", 888888888: "ancient8", 1380012617: "rari",
};

/** What Relay writes for the coins of Bitcoin, Solana and Eclipse. */
const COINS = ["bc1qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqmql8k8", "11111111111111111111111111111111"];

/** Hyperliquid's exchange, whose tokens have no address on its EVM chain. */
const HYPERCORE = 1337;

const sum = z
  .object({
    currency: z.object({ chainId: z.number(), address: z.string().nullish() }),
    amount: baseUnits.nullish(),
    amountUsd: dollars.nullish(),
  })
  .nullish();
const side = z.object({ inputCurrency: sum, outputCurrency: sum }).nullish();
const route = z.object({ origin: side, destination: side }).nullish();
const transactions = z
  .array(
    z.object({
      txHash: z.string().nullish(),
      chainId: z.number(),
      timestamp: instant.nullish().catch(undefined),
      status: z.string().nullish(),
    }),
  )
  .nullish();

const request = z
  .object({
    id: z.string(),
    status: z.string(),
    createdAt: instant,
    supersededByRequestId: z.string().nullish(),
    user: z.string().nullish(),
    sender: z.string().nullish(),
    recipient: z.string().nullish(),
    data: z.object({
      route: z.object({ actual: route, quoted: route }).nullish(),
      inTxs: transactions,
      outTxs: transactions,
    }),
  })
  .refine(
    (each) => each.status !== "success" || each.supersededByRequestId || each.data.route,
    "a success must have data.route",
  );

const chainOf = (id: number) => CHAINS[id] ?? chainById(id) ?? String(id);

function legs({ id, status, user, sender, recipient, data, supersededByRequestId }: z.infer<typeof request>) {
  // What failed or was refunded has crossed nothing.
  if (status === "failure" || status === "refund") return [];
  // The request that replaces it has its deposit and its fill.
  if (supersededByRequestId) return [];
  const { actual, quoted } = data.route ?? {};
  const paid = actual?.origin?.inputCurrency ?? quoted?.origin?.inputCurrency;
  const received = actual?.destination?.outputCurrency ?? quoted?.destination?.outputCurrency;
  // A swap within one chain has no destination, or the same one.
  if (!paid || !received || paid.currency.chainId === received.currency.chainId) return [];

  const leg = (isDeposit: boolean, here: typeof paid, there: typeof paid, listed: z.infer<typeof transactions>) => {
    const { chainId, address } = here.currency;
    const chain = chainOf(chainId);
    const tx = listed?.find((each) => each.chainId === chainId && each.txHash && each.status !== "failure");
    if (!tx?.txHash) return status === "success" && { chain, error: "a success lists no transaction on this chain" };
    return {
      ...{ chain, isDeposit, txHash: tx.txHash, time: tx.timestamp ?? undefined },
      ...(chainId === HYPERCORE ? { usd: here.amountUsd ?? undefined } : { amount: here.amount ?? undefined }),
      token: COINS.includes(address ?? "") ? NATIVE : (address ?? ""),
      from: sender ?? user ?? undefined,
      to: recipient ?? undefined,
      farChain: chainOf(there.currency.chainId),
      messageKey: id,
    };
  };
  return [leg(true, paid, received, data.inTxs), status === "success" && leg(false, received, paid, data.outTxs)];
}

export default defineBridge({
  id: 95,
  name: "relay",
  displayName: "Relay",
  url: "https://docs.relay.link/",
  icon: "icons:relay",
  watches: fromApi(Object.values(CHAINS) as ChainKey[], {
    name: "RELAY",
    url: "https://api.relay.link",
    path: "/requests/v3",
    key: { header: "x-api-key" },
    requestsAMinute: 180,
    settlesAfter: 2 * DAY,
    window: 10 * MINUTE,
    query: ({ from, to }) => ({
      startTimestamp: from,
      endTimestamp: to,
      sortBy: "createdAt",
      sortDirection: "asc",
      limit: 50,
    }),
    paging: { by: "cursor", parameter: "continuation" },
    page: z
      .object({ requests: z.array(request), continuation: z.string().nullish() })
      .transform(({ requests, continuation }) => ({ records: requests, next: continuation })),
    identify: ({ id, createdAt }) => ({ id, time: createdAt }),
    legs,
  }),
});
