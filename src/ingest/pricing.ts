import { ensure } from "../model/collections.js";
import type { StreamKey } from "../model/stream.js";
import { END_OF_TIME, hourOf } from "../model/time.js";
import type { Transfer } from "../model/transfer.js";
import { valueOf } from "../model/value.js";
import type { Needs, PriceList } from "../prices/pricer.js";
import { atMost } from "../runtime/async.js";
import { warnOnce } from "../runtime/log.js";
import { explain } from "../runtime/secrets.js";
import { awaitedHours, reprice } from "../store/awaited-prices.js";
import { StaleToken, type Token } from "../store/tokens.js";
import type { Write } from "../store/write.js";
import type { Services } from "./services.js";

/** Long enough for the cache, which still answers while the service is down. */
const CACHE_WAIT_MS = 200;
const MOST_TRIES = 5;

async function needsOf({ tokens }: Services, chain: string, hours: Map<string, Set<number>>) {
  const all = await tokens.of(chain, hours.keys());
  // A copy, which an override cannot change halfway.
  const known = new Map([...hours.keys()].map((address) => [address, all.get(address)]));
  const tokenAt = (address: string) => known.get(address) as Token;
  const needs: Needs = new Map([...hours].map(([address, set]) => [tokenAt(address), set]));
  return { needs, tokenAt };
}

/** Prices and stores, and does both again if a token turns out to have been overridden. */
export async function withFreshTokens<T>(services: Services, work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StaleToken) || tries === MOST_TRIES) throw error;
      await services.tokens.refresh();
    }
  }
}

/** Values transfers with the prices that come within `waitMs`. The rest are marked to be priced later. */
export async function priceTransfers(
  services: Services,
  chain: string,
  transfers: readonly Transfer[],
  waitMs: number,
): Promise<Pick<Write, "rows" | "awaited" | "tokens">> {
  const hours = new Map<string, Set<number>>();
  for (const { token, time, usd } of transfers) {
    const needed = ensure(hours, token, () => new Set<number>());
    if (usd === undefined) needed.add(hourOf(time));
  }
  const { needs, tokenAt } = await needsOf(services, chain, hours);
  const list: PriceList = new Map();
  // A token whose transfers all state their values needs no price, but still a symbol.
  const describing = [...needs].flatMap(([token, set]) => (set.size === 0 ? services.tokens.details(token) : []));
  const filling = Promise.all([services.pricer.fill(list, needs), Promise.allSettled(describing)]).catch(
    (error: unknown) => {
      warnOnce(chain, { chain, error: explain(error) }, "storing transfers without their prices for now");
    },
  );
  await atMost(services.pricer.isDown ? CACHE_WAIT_MS : waitMs, filling);

  const rows = transfers.map((transfer) => {
    const { id } = tokenAt(transfer.token);
    return {
      transfer,
      tokenId: id,
      value: transfer.usd ?? valueOf(transfer.amount, list.get(id)?.get(hourOf(transfer.time))?.perUnit),
    };
  });
  const awaited = [...needs].flatMap(([{ id }, set]) =>
    [...set].flatMap((hour) => {
      const price = list.get(id)?.get(hour);
      return price?.isFinal ? [] : [{ tokenId: id, hour, isAnswered: price !== undefined }];
    }),
  );
  return { rows, awaited, tokens: [...needs.keys()] };
}

/** Prices a stream's rows that have had no answer, and with `provisional` also those whose price may have changed. */
export async function priceAwaited(
  services: Services,
  stream: StreamKey & { id: number },
  { provisional = false, signal }: { provisional?: boolean; signal?: AbortSignal } = {},
): Promise<void> {
  for (let before = END_OF_TIME; ;) {
    signal?.throwIfAborted();
    const awaited = await awaitedHours(services.bulkSql, stream.id, { provisional, before });
    if (awaited.length === 0) return;
    await services.tokens.refresh();
    const hours = new Map<string, Set<number>>();
    for (const { address, hour } of awaited) {
      ensure(hours, address, () => new Set()).add(hour);
      // An answered hour waits no more, so the newest always go next, also in the middle of a long repricing.
      if (provisional) before = Math.min(before, hour);
    }
    await withFreshTokens(services, async () => {
      const { needs } = await needsOf(services, stream.chain, hours);
      const list: PriceList = new Map();
      try {
        await services.pricer.fill(list, needs, { settle: provisional });
      } finally {
        // One token that cannot be described must not keep the others from their prices.
        const prices = [...list].flatMap(([tokenId, byHour]) =>
          [...byHour].map(([hour, price]) => ({ tokenId, hour, ...price })),
        );
        await reprice(services.bulkSql, stream.id, prices, [...needs.keys()]);
      }
    });
  }
}
