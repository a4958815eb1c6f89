import { MOST_DECIMALS } from "../model/override.js";
import { oneLine } from "../model/text.js";
import { HOUR, MINUTE, now } from "../model/time.js";
import { MESSAGE, NO_TOKEN } from "../model/transfer.js";
import { perUnitOf, type Price } from "../model/value.js";
import type { TokenDetails } from "../sources/source.js";
import type { Sources } from "../sources/sources.js";
import type { HourlyQuote } from "../store/prices.js";
import { factsOf } from "./chain-tokens.js";
import { type Coins, SEARCH_WIDTH } from "./coins.js";
import { BLOCKLIST } from "./token-facts.js";

const LEAST_CONFIDENCE = 0.5;
/** The service caches its replies, misses too, for an hour. */
const CACHED_SECONDS = HOUR + 10 * MINUTE;

export const priceKeyOf = (chain: string, token: string): string =>
  factsOf(chain, token)?.priceKey ?? `${chain}:${token}`;

/** Asks the chain, then the price service. Decimals are those of the token that moved, never of its stand-in. */
export async function describeToken(
  chain: string,
  token: string,
  sources: Sources,
  coins: Coins,
): Promise<TokenDetails> {
  if (token === MESSAGE || token === NO_TOKEN) return { symbol: token };
  const priceKey = priceKeyOf(chain, token);
  const [onChain] = await Promise.allSettled([sources.describe(chain, token)]);
  let { symbol, decimals } = onChain.status === "fulfilled" ? onChain.value : {};
  decimals = factsOf(chain, token)?.decimals ?? decimals;
  if (!symbol || decimals === undefined) {
    const listed = await coins.describe(priceKey);
    symbol ||= listed.symbol;
    if (priceKey === `${chain}:${token}`) decimals ??= listed.decimals;
  }
  if (decimals === undefined && onChain.status === "rejected") throw onChain.reason;
  const isSane = Number.isInteger(decimals) && Number(decimals) >= 0 && Number(decimals) <= MOST_DECIMALS;
  return { symbol: symbol && oneLine(symbol, 40), decimals: isSane ? decimals : undefined };
}

/** The price at the start of an hour. It is final once no nearer record can appear. */
export async function quoteHour(
  coins: Coins,
  priceKey: string,
  hour: number,
  isBlocked = BLOCKLIST.has(priceKey),
): Promise<HourlyQuote> {
  if (isBlocked || priceKey.endsWith(`:${NO_TOKEN}`)) return { price: undefined, quotedAt: undefined, isFinal: true };
  const quote = await coins.quote(priceKey, hour);
  // The service gives distressed tokens a price of zero.
  const isUsable = quote && quote.price > 0 && (quote.confidence ?? 1) >= LEAST_CONFIDENCE;
  const distance = quote ? Math.abs(quote.time - hour) : SEARCH_WIDTH;
  return {
    price: isUsable ? quote.price : undefined,
    quotedAt: quote?.time,
    isFinal: now() >= hour + distance + CACHED_SECONDS,
  };
}

export const priceOf = ({ price, isFinal }: HourlyQuote, { decimals }: TokenDetails): Price => ({
  perUnit: price === undefined || decimals === undefined ? undefined : perUnitOf(price, decimals),
  isFinal,
});
