import type { ChainIds } from "../src/kit/families/contracts.js";
import { type ChainKey, DAY, defineBridge, dollars, fromApi, HOUR, instant, NO_TOKEN, z } from "../src/kit/index.js";

/** By Wormhole's numbers. */
// prettier-ignore
const CHAINS: ChainIds = {
  1: "solana", 2: "ethereum", 4: "bsc", 5: "polygon", 6: "avax", 21: "sui", 22: "aptos", 23: "arbitrum",
  24: "optimism", 30: "base", 38: "linea", 44: "unichain", 48: "monad",
};

const chain = z.union([z.string(), z.number()]).transform((id) => CHAINS[id] ?? String(id));

/** One end of a swap. */
const swap = z
  .object({
    orderId: z.string().nullish(),
    txHash: z.string().nullish(),
    ts: instant,
    isDeposit: z.boolean(),
    chain,
    originChain: chain.nullish(),
    txFrom: z.string().nullish(),
    txTo: z.string().nullish(),
    token: z.string().nullish(),
    amountUsd: dollars.nullish(),
    clientStatus: z.string().nullish(),
  })
  .refine(({ orderId, txHash }) => orderId || txHash, "must have an orderId or a txHash");

export default defineBridge({
  id: 99,
  name: "mayan",
  displayName: "Mayan",
  url: "https://swap.mayan.finance/",
  icon: "icons:mayan",
  protocolId: "5925",
  watches: fromApi(Object.values(CHAINS) as ChainKey[], {
    name: "MAYAN",
    url: "https://dlapi.wormhole.com",
    path: "/swaps",
    key: { header: "API-KEY" },
    requestsAMinute: 60,
    settlesAfter: DAY,
    window: HOUR,
    query: ({ from, to }) => ({ startTs: from * 1000, endTs: to * 1000, limit: 10_000 }),
    paging: { by: "offset", parameter: "offset" },
    page: z.array(swap).transform((records) => ({ records })),
    identify: ({ orderId, txHash, isDeposit, ts }) => ({
      id: `${orderId || txHash || ""} ${String(isDeposit)}`,
      time: ts,
    }),
    legs: (row) => [
      // A refund's amount stands where the payout's would, though nothing reached the other chain.
      row.clientStatus !== "REFUNDED" && {
        chain: row.chain,
        isDeposit: row.isDeposit,
        txHash: row.txHash || row.orderId || "",
        token: row.token || NO_TOKEN,
        usd: row.amountUsd ?? undefined,
        from: row.txFrom ?? undefined,
        to: row.txTo ?? undefined,
        farChain: row.originChain === row.chain ? undefined : (row.originChain ?? undefined),
        messageKey: row.orderId ?? undefined,
      },
    ],
  }),
});
