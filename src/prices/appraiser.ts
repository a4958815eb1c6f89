import { ensure, unique } from "../model/collections.js";
import { hourOf } from "../model/time.js";
import type { Transfer } from "../model/transfer.js";
import { valueOf } from "../model/value.js";
import type { TokenDetails } from "../sources/source.js";
import type { Sources } from "../sources/sources.js";
import type { Sql } from "../store/database.js";
import { loadQuotes } from "../store/prices.js";
import { findTokens, type Token } from "../store/tokens.js";
import type { Coins } from "./coins.js";
import { describeToken, priceKeyOf, priceOf, quoteHour } from "./valuation.js";

/** Values one chain's transfers as ingest would, with the stored prices and overrides, and stores nothing. */
export class Appraiser {
  readonly #described = new Map<string, Promise<TokenDetails>>();

  constructor(
    private readonly sql: Sql,
    private readonly sources: Sources,
    private readonly coins: Coins,
    private readonly chain: string,
  ) {}

  /** In hundred-millionths of a dollar. */
  async valuesOf(transfers: readonly Transfer[]): Promise<Map<Transfer, bigint | undefined>> {
    const stored = await findTokens(this.sql, this.chain, unique(transfers.map(({ token }) => token)));
    const tokens = new Map(stored.map((token) => [token.address, token]));
    const wanted = new Map(
      transfers.map(({ token, time }) => [`${token} ${hourOf(time)}`, { address: token, hour: hourOf(time) }]),
    );
    const cached = await loadQuotes(
      this.sql,
      [...wanted.values()].flatMap(({ address, hour }) =>
        tokens.has(address) ? { token: tokens.get(address) as Token, hour } : [],
      ),
    );
    const ask = async (address: string, hour: number) => {
      const token = tokens.get(address);
      const quote =
        (token && cached.get(token.id)?.get(hour)) ??
        (await quoteHour(this.coins, token?.priceKey ?? priceKeyOf(this.chain, address), hour, token?.isBlocked));
      return quote.price === undefined ? undefined : priceOf(quote, await this.#details(address, token)).perUnit;
    };
    const prices = new Map<string, Promise<number | undefined>>();
    const appraise = async (transfer: Transfer) => {
      const { token, time, usd, amount } = transfer;
      const value =
        usd ?? valueOf(amount, await ensure(prices, `${token} ${hourOf(time)}`, () => ask(token, hourOf(time))));
      return [transfer, value] as const;
    };
    return new Map(await Promise.all(transfers.map(appraise)));
  }

  async #details(address: string, token: Token | undefined): Promise<TokenDetails> {
    if (token?.decimals !== undefined) return token;
    return ensure(this.#described, address, () => describeToken(this.chain, address, this.sources, this.coins));
  }
}
