import { ensure, groupBy, unique } from "../model/collections.js";
import { DAY, dayOf, hoursOfDay, now } from "../model/time.js";
import type { Price } from "../model/value.js";
import type { Database } from "../store/database.js";
import { type HourlyQuote, loadQuotes, saveQuotes, type TokenHour } from "../store/prices.js";
import type { Token } from "../store/tokens.js";
import type { Coins } from "./coins.js";
import type { Tokens } from "./tokens.js";
import { priceOf, quoteHour } from "./valuation.js";

/** The hours in which each token moved. */
export type Needs = ReadonlyMap<Token, ReadonlySet<number>>;

/** Prices by token id and hour. What is missing has had no answer. */
export type PriceList = Map<number, Map<number, Price>>;

/** About what one request holds. */
const SPARE_HOURS = 500;

/**
 * A backfill that needs some hours of a past day will soon need the rest. They are asked for at once if they
 * fit the same request, and for a token that moves hour after hour, whose key takes the room of six hours.
 */
function withWholeDays(missing: TokenHour[]): TokenHour[] {
  const hours = unique(missing.map(({ hour }) => hour));
  if (hours.some((hour) => hour > now() - 2 * DAY)) return missing;
  const days = [...groupBy(missing, ({ token, hour }) => `${token.id} ${dayOf(hour)}`).values()];
  const isWorthIt = (needs: TokenHour[]) =>
    days.length * 24 <= SPARE_HOURS || (hours.length < 24 && 2 * needs.length > hours.length);
  return days.flatMap((needs) => {
    const [{ token, hour }] = needs as [TokenHour];
    return isWorthIt(needs) ? hoursOfDay(dayOf(hour)).map((each) => ({ token, hour: each })) : needs;
  });
}

/** Prices from PostgreSQL where they are cached, else from the coins API. */
export class Pricer {
  constructor(
    private readonly sql: Database,
    private readonly coins: Coins,
    private readonly tokens: Tokens,
  ) {}

  get isDown(): boolean {
    return this.coins.isDown;
  }

  /**
   * Adds to `list` as answers come, so that a caller who cannot wait still has what there was.
   * With `settle`, provisional prices are asked for again.
   */
  async fill(list: PriceList, needs: Needs, { settle = false } = {}): Promise<void> {
    const wanted = [...needs].flatMap(([token, hours]) => [...hours].map((hour) => ({ token, hour })));
    if (wanted.length === 0) return;
    const enter = async (token: Token, [...quotes]: Iterable<[number, HourlyQuote]>) => {
      const details = await this.tokens.details(token).catch((error: unknown) => {
        // Only a price needs the decimals.
        if (quotes.some(([, { price }]) => price !== undefined)) throw error;
        return {};
      });
      const prices = ensure(list, token.id, () => new Map<number, Price>());
      for (const [hour, quote] of quotes) prices.set(hour, priceOf(quote, details));
    };

    const cached = await loadQuotes(this.sql, wanted);
    const missing = wanted.filter(({ token, hour }) => {
      const quote = cached.get(token.id)?.get(hour);
      if (quote && settle && !quote.isFinal) cached.get(token.id)?.delete(hour);
      return !cached.get(token.id)?.has(hour);
    });
    const asking = async () => {
      if (settle) this.coins.forgetAnswers();
      const answers = await Promise.all(
        withWholeDays(missing).map(async (need) => ({
          ...need,
          ...(await quoteHour(this.coins, need.token.priceKey, need.hour, need.token.isBlocked)),
        })),
      );
      const quotes = await saveQuotes(this.sql, answers);
      await Promise.all([...needs.keys()].map((token) => enter(token, quotes.get(token.id) ?? [])));
    };
    const outcomes = await Promise.allSettled([
      ...[...needs.keys()].map((token) => enter(token, cached.get(token.id) ?? [])),
      missing.length > 0 && asking(),
    ]);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}
