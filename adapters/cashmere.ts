import { USDT0 as USDT0_OFTS } from "../src/kit/families/layerzero-ofts.js";
import { type ChainKey, DAY, defineBridge, fromApi, HOUR, instant, NO_TOKEN, z } from "../src/kit/index.js";

type Tokens = Partial<Record<string, string>>;

/** A domain names a route as well as a chain: CCTP, then USDT0, then NEAR Intents' stablecoins and coins. */
const DOMAINS = {
  ethereum: [0, 30101, 500011, 500012, 600010],
  avax: [1, 30106, 500051, 500052, 600050],
  optimism: [2, 30111, 500041, 500042, 600040],
  arbitrum: [3, 30110, 500021, 500022, 600020],
  solana: [5, 500071, 500072, 600200],
  base: [6, 30184, 500061, 600060],
  polygon: [7, 30109, 500031, 500032, 600030],
  sui: [8, 500201, 600300],
  aptos: [9, 500302, 600400],
  unichain: [10, 30320],
  linea: [11, 30183],
  sonic: [13, 30332],
  wc: [14, 30319],
  sei: [16, 30280],
  hyperliquid: [19, 30367],
  xlayer: [30274, 500101, 500102, 600100],
  flare: [30295],
  corn: [30331],
  rsk: [30333],
  ink: [30339],
  berachain: [30362, 500132, 600140],
  plasma: [30383, 500122, 600120],
  bsc: [500081, 500082, 600080],
  monad: [15, 500111, 500112, 600110],
  near: [500401, 500402],
  stellar: [500501],
  ton: [500602],
  tron: [500702],
} satisfies { [Chain in ChainKey]?: number[] };

const USDC: Tokens = {
  ethereum: "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
  avax: "0xb97ef9ef8734c71904d8002f8b6bc66dd9c48a6e",
  optimism: "0x0b2c639c533813f4aa9d7837caf62653d097ff85",
  arbitrum: "0xaf88d065e77c8cc2239327c5edb3a432268e5831",
  base: "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
  polygon: "0x3c499c542cef5e3811e1192ce70d8cc03d5c3359",
  unichain: "0x078d782b760474a361dda0af3839290b0ef57ad6",
  linea: "0x176211869ca2b568f2a7d4ee941e073a821ee1ff",
  sonic: "0x29219dd400f2bf60e5a23d13be72b486d4038894",
  wc: "0x79a02482a880bce3f13e09da970dc34db4cd24d1",
  sei: "0xe15fc38f6d8c56af07bbcbe3baf5708a2bf42392",
  bsc: "0x8ac76a51cc950d9822d68b83fe1ad97b32cd580d",
  xlayer: "0x74b7f16337b8972027f6196a17a631ac6de26d22",
  monad: "0x754704bc059f8c67012fed69bc8a327a5aafb603",
  solana: "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v",
  sui: "0xdba34672e30cb065b1f93e3ab55318768fd6fef66c15942c9f7cb846e2f900e7::usdc::USDC",
  aptos: "0xbae207659db88bea0cbead6da0ed00aac12edcdda169e591cd41c94180b46f3b",
  hyperliquid: "0xb88339cb7199b77e23db6e890353e22632ba630f",
};

const USDT0: Tokens = {
  ...Object.fromEntries(Object.entries(USDT0_OFTS).map(([chain, ofts]) => [chain, Object.values(ofts)[0]])),
  bsc: "0x55d398326f99059ff775485246999027b3197955",
  xlayer: "0x779ded0c9e1022225f8e0630b35a9b54be713736",
};

const USDT: Tokens = {
  ethereum: "0xdac17f958d2ee523a2206206994597c13d831ec7",
  arbitrum: "0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9",
  polygon: "0xc2132d05d31c914a87c6611c10748aeb04b58e8f",
  optimism: "0x94b008aa00579c1307b0ef2c499ad98a8ce58e58",
  avax: "0x9702230a8ea53601f5cd2dc00fdbc13d4df4a8c7",
  solana: "Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB",
  bsc: "0x55d398326f99059ff775485246999027b3197955",
  aptos: "0x357b0b74bc833e95a115ad22604854d6b0fca151cecd94111770e5d6ffc9dc2b",
};

const COINS: Tokens = {
  ethereum: "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2",
  arbitrum: "0x82af49447d8a07e3bd95bd0d56f35241523fbab1",
  optimism: "0x4200000000000000000000000000000000000006",
  base: "0x4200000000000000000000000000000000000006",
  polygon: "0x0d500b1d8e8ef31e21c99d1db9a6444d3adf1270",
  avax: "0xb31f66aa3c1e785363f0875a1b74e27b85fd66c7",
  bsc: "0xbb4cdb9cbd36b01bd1cbaebf2de08d9173bc095c",
  xlayer: "0xe538905cf8410324e03a5a23c1c177a474d59b2b",
  monad: "0x0000000000000000000000000000000000000000",
  plasma: "0x0000000000000000000000000000000000000000",
  berachain: "0x6969696969696969696969696969696969696969",
  solana: "So11111111111111111111111111111111111111112",
  sui: "0x2::sui::SUI",
  aptos: "0x1::aptos_coin::AptosCoin",
};

const FIRST_COIN_DOMAIN = 600_000;
/** Ten million dollars. More than that, between two coins, is likelier to be wei than millionths of a dollar. */
const MOST_MILLIONTHS = 1e13;

const chainOf = (domain: number) =>
  Object.entries(DOMAINS).find(([, domains]) => domains.includes(domain))?.[0] ?? String(domain);

function tokensOf(domain: number): Tokens {
  if (domain < 30_000) return USDC;
  if (domain < 500_000) return USDT0;
  if (domain < FIRST_COIN_DOMAIN) return domain % 2 === 1 ? USDC : USDT;
  return COINS;
}

const millionths = z.number().nonnegative().nullish();

const transaction = z.object({
  id: z.union([z.number(), z.string()]).transform(String),
  created_at: instant,
  sender: z.string().nullish(),
  recipient: z.string().nullish(),
  source_domain: z.number().nullish(),
  source_tx_hash: z.string().nullable(),
  deposit_amount: millionths,
  has_source_tx_error: z.boolean().nullish(),
  destination_domain: z.number().nullish(),
  destination_tx_hash: z.string().nullish(),
  destination_tx_status: z.string().nullish(),
  receive_amount: millionths,
  has_destination_tx_error: z.boolean().nullish(),
});

function legs(tx: z.infer<typeof transaction>) {
  // An absent domain is taken for 0, Ethereum's, as an encoder that omits zeros would write it.
  const source = { domain: tx.source_domain ?? 0, txHash: tx.source_tx_hash, amount: tx.deposit_amount };
  const target = { domain: tx.destination_domain ?? 0, txHash: tx.destination_tx_hash, amount: tx.receive_amount };
  const leg = (isDeposit: boolean, here: typeof target, there: typeof target) => {
    if (!here.txHash) return undefined;
    const chain = chainOf(here.domain);
    const isCoin = here.domain >= FIRST_COIN_DOMAIN;
    // A coin's amount is in millionths of a dollar too. Where it cannot be, a stablecoin at the other end stands in.
    const isDoubtful = isCoin && (!here.amount || here.amount > MOST_MILLIONTHS);
    const amount = (isDoubtful && there.domain < FIRST_COIN_DOMAIN && there.amount) || here.amount;
    if (!amount) return undefined;
    if (isCoin && amount > MOST_MILLIONTHS)
      return { chain, error: "the amount is too large to be millionths of a dollar" };
    return {
      ...{ chain, isDeposit, txHash: here.txHash, farChain: chainOf(there.domain), messageKey: tx.id },
      token: tokensOf(here.domain)[chain] ?? NO_TOKEN,
      usd: BigInt(Math.round(amount)) * 100n,
      from: tx.sender ?? undefined,
      to: tx.recipient ?? undefined,
    };
  };
  // The hash is there as soon as the payout is sent.
  const isPaid = !tx.has_destination_tx_error && (tx.destination_tx_status || "success") === "success";
  return [!tx.has_source_tx_error && leg(true, source, target), isPaid && leg(false, target, source)];
}

export default defineBridge({
  id: 98,
  name: "cashmere",
  displayName: "Cashmere",
  url: "https://app.cashmere.exchange/",
  icon: "icons:cashmere",
  protocolId: "6736",
  watches: fromApi(Object.keys(DOMAINS) as ChainKey[], {
    name: "CASHMERE",
    url: "https://kapi.cashmere.exchange",
    path: "/transactionsmainnet",
    requestsAMinute: 120,
    settlesAfter: 2 * DAY,
    window: 6 * HOUR,
    query: ({ from, to }) => ({ start_time: from, end_time: to, limit: 50 }),
    paging: { by: "cursor", parameter: "cursor" },
    page: z
      .object({
        transactions: z.array(transaction).nullable(),
        has_more: z.boolean(),
        next_cursor: z.string().nullish(),
      })
      .refine((page) => !page.has_more || page.next_cursor, "has more, but no next_cursor")
      .transform((page) => ({ records: page.transactions ?? [], next: page.has_more ? page.next_cursor : undefined })),
    identify: ({ id, created_at }) => ({ id, time: created_at }),
    legs,
  }),
});
