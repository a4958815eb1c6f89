import { CHANNELS } from "../kit/families/ibc-channels.js";
import { localDenom } from "../kit/families/ibc.js";
import type { ChainKey } from "../model/chains.js";
import { ensure } from "../model/collections.js";
import { NATIVE } from "../model/transfer.js";
import { COSMOS_COINS } from "./cosmos-coins.js";
import { TOKEN_FACTS, type TokenFacts } from "./token-facts.js";

const coin = (id: string, decimals: number): TokenFacts => ({ priceKey: `coingecko:${id}`, decimals });

/** The price service has no one spelling for these chains' coins, nor for Stellar's assets. */
const OWN_COINS: Partial<Record<string, Record<string, TokenFacts>>> = {
  eclipse: { [NATIVE]: coin("ethereum", 9) },
  solana: { [NATIVE]: coin("solana", 9) },
  stellar: {
    [NATIVE]: coin("stellar", 7),
    CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA: coin("stellar", 7),
    CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75: coin("usd-coin", 7),
    "USDC:GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN": coin("usd-coin", 7),
    // Allbridge's wrapped dollars.
    ...Object.fromEntries(
      Object.entries({ abUSDC: "usd-coin", aeUSDC: "usd-coin", apUSDC: "usd-coin", apUSDT: "tether" }).map(
        ([code, id]) => [`${code}:GALLBRBQHAPW5FOVXXHYWR6J4ZDAQ35BMSNADYGBW25VOUHUYRZM4XIL`, coin(id, 7)],
      ),
    ),
  },
  sui: { [NATIVE]: coin("sui", 9) },
  tron: { [NATIVE]: coin("tron", 6) },
};

/**
 * A chain's own denoms, and those that come straight from their home over a known channel. Anyone can open a channel
 * and send a denom called uatom, so a voucher's name proves nothing, and its hash means another token on each chain.
 */
function denomsOn(chain: string): [string, TokenFacts][] {
  const from = (home: string, path: string) =>
    Object.entries(COSMOS_COINS[home] ?? {}).flatMap(([base, listed]): [string, TokenFacts][] =>
      listed ? [[localDenom(path + base), coin(...listed)]] : [],
    );
  const channels = Object.entries(CHANNELS[chain as ChainKey] ?? {});
  return [...from(chain, ""), ...channels.flatMap(([number, far]) => from(far ?? "", `transfer/channel-${number}/`))];
}

const byChain = new Map<string, Map<string, TokenFacts | undefined>>();

/** What is known of a token beyond what its chain and the price service say. */
export const factsOf = (chain: string, token: string): TokenFacts | undefined =>
  ensure(byChain, chain, () => {
    const listed = Object.entries({ ...OWN_COINS[chain], ...TOKEN_FACTS[chain] });
    return new Map([...denomsOn(chain), ...listed]);
  }).get(token);
