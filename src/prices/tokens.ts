import { LRUCache } from "lru-cache";
import { ensure } from "../model/collections.js";
import { HOUR } from "../model/time.js";
import type { TokenDetails } from "../sources/source.js";
import type { Sources } from "../sources/sources.js";
import type { Database } from "../store/database.js";
import { ensureTokens, revisedTokens, saveDetails, type Token } from "../store/tokens.js";
import type { Coins } from "./coins.js";
import { describeToken, priceKeyOf } from "./valuation.js";

/** The tokens that have moved: their ids, and their symbols and decimals, each found out once. */
export class Tokens {
  readonly #byChain = new Map<string, Map<string, Token>>();
  /** Expires, so that a token which nobody could describe is tried again. */
  readonly #details: LRUCache<string, TokenDetails, Token>;

  constructor(
    private readonly sql: Database,
    sources: Sources,
    coins: Coins,
  ) {
    this.#details = new LRUCache({
      max: 100_000,
      ttl: HOUR * 1000,
      ignoreFetchAbort: true,
      async fetchMethod(_key, _stale, { context: token }) {
        const details = await describeToken(token.chain, token.address, sources, coins);
        await saveDetails(sql, token.id, details);
        return Object.assign(token, details);
      },
    });
  }

  /** The chain's tokens by address. It holds at least those asked for. */
  async of(chain: string, addresses: Iterable<string>): Promise<ReadonlyMap<string, Token>> {
    const known = ensure(this.#byChain, chain, () => new Map<string, Token>());
    const fresh = [...addresses].filter((address) => !known.has(address));
    if (fresh.length > 0) {
      const listed = fresh.map((address) => ({ address, priceKey: priceKeyOf(chain, address) }));
      for (const token of await ensureTokens(this.sql, chain, listed)) ensure(known, token.address, () => token);
    }
    return known;
  }

  /** Learns of overrides. A token that changed is replaced, so work that holds the old one can be told by its revision. */
  async refresh(): Promise<void> {
    for (const token of await revisedTokens(this.sql)) {
      const known = ensure(this.#byChain, token.chain, () => new Map<string, Token>());
      if (token.revision > (known.get(token.address)?.revision ?? 0)) known.set(token.address, token);
    }
  }

  async details(token: Token): Promise<TokenDetails> {
    return token.decimals === undefined
      ? this.#details.forceFetch(`${token.id}.${token.revision}`, { context: token })
      : token;
  }
}
