import { InputError, NotFound } from "../model/fault.js";
import { MOST_DECIMALS, type Override, priceKeyFrom, spellOverride } from "../model/override.js";
import { oneLine } from "../model/text.js";
import { hourOf, now } from "../model/time.js";
import { MESSAGE, NO_TOKEN } from "../model/transfer.js";
import type { Actor } from "../store/actions.js";
import type { Database } from "../store/database.js";
import { activeDays, listOverrides, type Overridden, reopenOverridden, saveOverride } from "../store/overrides.js";
import { type TokenRow, tokensNamed } from "../store/reads/tokens.js";
import type { Coins } from "./coins.js";
import { priceKeyOf, quoteHour } from "./valuation.js";

/** A chain's key, and an address or a symbol as a person typed it. */
interface TokenName {
  chain: string;
  token: string;
}

async function tokenNamed(sql: Database, { chain, token }: TokenName): Promise<TokenRow> {
  const typed = token.trim();
  const named = (await tokensNamed(sql, [typed])).filter(
    (each) => each.chain === chain && each.address !== MESSAGE && each.address !== NO_TOKEN,
  );
  // Anyone can give a token another's address as its symbol.
  const exact = named.filter(({ address }) => [typed, typed.toLowerCase()].includes(address));
  const [first, ...others] = exact.length > 0 ? exact : named;
  if (!first)
    throw new NotFound(`No token "${oneLine(typed, 100)}" has moved on ${chain}. /v1/tokens lists those that have.`);
  if (others.length === 0) return first;
  const addresses = [first, ...others].slice(0, 5).map(({ address }) => oneLine(address));
  throw new InputError(`Several tokens on ${chain} have that name: ${addresses.join(", ")}. Give the address.`);
}

/** A mistyped key would take the value from all of a token's history. */
async function checkPriced(sql: Database, coins: Coins, token: TokenRow, priceKey: string): Promise<void> {
  const hours = [hourOf(now()), ...(await activeDays(sql, token.id))];
  const quotes = await Promise.all(hours.map((hour) => quoteHour(coins, priceKey, hour, false)));
  if (quotes.some(({ price }) => price !== undefined)) return;
  throw new InputError(
    `The price service has no price for ${priceKey}, now or when the token first and last moved. ` +
      "Check the key. To give the token no value, blocklist it.",
  );
}

async function save(sql: Database, token: TokenRow, changes: Override | null, by: Actor): Promise<Overridden> {
  await saveOverride(sql, token, changes, priceKeyOf(token.chain, token.address), by);
  await reopenOverridden(sql);
  return (await listOverrides(sql, token.id))[0] as Overridden;
}

/** What is not given stays as it is. Workers then reprice the token's history. */
export async function overrideToken(
  sql: Database,
  coins: Coins,
  name: TokenName,
  given: Override,
  by: Actor,
): Promise<Overridden> {
  const { decimals, isBlocked } = given;
  if (!spellOverride(given))
    throw new InputError("Say what to override: the price key, the decimals or the blocklisting.");
  if ((decimals ?? 0) > MOST_DECIMALS) throw new InputError(`A token has at most ${MOST_DECIMALS} decimals.`);
  const priceKey = given.priceKey === undefined ? undefined : priceKeyFrom(given.priceKey);
  const token = await tokenNamed(sql, name);
  if (priceKey) await checkPriced(sql, coins, token, priceKey);
  return save(sql, token, { priceKey, decimals, isBlocked }, by);
}

export async function resetToken(sql: Database, name: TokenName, by: Actor): Promise<Overridden> {
  return save(sql, await tokenNamed(sql, name), null, by);
}
