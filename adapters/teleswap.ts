import { chainById, DAY, defineBridge, dollars, fromApi, instant, isoOf, NO_TOKEN, z } from "../src/kit/index.js";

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
  watches: fromApi(["polygon", "bsc", "ethereum", "arbitrum", "base", "optimism", "bob", "bsquared"], {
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
});
