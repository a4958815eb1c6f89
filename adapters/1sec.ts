import { baseUnits, DAY, defineBridge, fromApi, instant, z } from "../src/kit/index.js";

/** ICP's own tokens have one address on every chain. */
const TOKENS: Partial<Record<string, string | Partial<Record<string, string>>>> = {
  ICP: "0x00f3c42833c3170159af4e92dbb451fb3f708917",
  BOB: "0xecc5f868add75f4ff9fd00bbbde12c35ba2c9c89",
  CHAT: "0xdb95092c454235e7e666c4e226dbbbcdeb499d25",
  GLDT: "0x86856814e74456893cfc8946bedcbb472b5fa856",
  USDC: {
    ethereum: "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
    arbitrum: "0xaf88d065e77c8cc2239327c5edb3a432268e5831",
    base: "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
  },
  USDT: { ethereum: "0xdac17f958d2ee523a2206206994597c13d831ec7" },
  cbBTC: {
    ethereum: "0xcbb7c0000ab88b473b1f5afd9ef808440eed33bf",
    arbitrum: "0xcbb7c0000ab88b473b1f5afd9ef808440eed33bf",
    base: "0xcbb7c0000ab88b473b1f5afd9ef808440eed33bf",
  },
};

const chain = z.string().toLowerCase();

const transaction = z.object({
  txHash: z.string(),
  timestamp: instant,
  token: z.string(),
  amount: baseUnits,
  fromChain: chain,
  toChain: chain,
  from: z.string().nullish(),
  to: z.string().nullish(),
});

function legs({ txHash, token: symbol, amount, fromChain, toChain, from, to }: z.infer<typeof transaction>) {
  const isDeposit = fromChain !== "icp";
  const chain = isDeposit ? fromChain : toChain;
  const known = TOKENS[symbol];
  const token = typeof known === "string" ? known : known?.[chain];
  if (!token) return [{ chain, error: `the adapter has no address for ${symbol}` }];
  return [{ chain, isDeposit, txHash, token, amount, from: from ?? undefined, to: to ?? undefined }];
}

export default defineBridge({
  id: 104,
  name: "1sec",
  displayName: "1sec",
  url: "https://1sec.to/",
  icon: "icons:1sec",
  destinationChain: "icp",
  watches: fromApi(["ethereum", "arbitrum", "base"], {
    // It has no url: https://1sec.to/api answers programs with a bot challenge.
    name: "ONESEC",
    path: "/transactions",
    requestsAMinute: 60,
    settlesAfter: DAY,
    window: DAY,
    query: ({ from, to }) => ({ from, to }),
    paging: { by: "time", pageSize: 100 },
    page: z.object({ transactions: z.array(transaction) }).transform(({ transactions }) => ({ records: transactions })),
    identify: ({ txHash, fromChain, token, to, amount, timestamp }) => ({
      id: [txHash, fromChain, token, to, amount].join(),
      time: timestamp,
    }),
    legs,
  }),
});
