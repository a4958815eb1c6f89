import { Coins } from "../prices/coins.js";
import type { Registry } from "../registry/registry.js";
import { databaseUrl, type Settings } from "../runtime/settings.js";
import { BitcoinSource } from "../sources/bitcoin/source.js";
import { Sources } from "../sources/sources.js";
import { connectReader } from "../store/reads/pool.js";
import { temporalClient } from "../temporal/client.js";
import { Feeds } from "./delivery/feeds.js";
import { createListener } from "./http/app.js";
import { listen } from "./http/listen.js";
import { RateLimit } from "./http/rate-limit.js";
import type { Headers } from "./http/route.js";
import { Ledger } from "./ledger.js";
import { routes } from "./routes.js";
import { Snapshots } from "./snapshot.js";

export interface ApiOptions {
  settings: Settings;
  registry: Registry;
  /** Added to every reply. */
  headers?: Headers;
}

export interface Api {
  url: string;
  /** Takes no more requests, and lets those in flight finish. */
  stop(): Promise<void>;
}

export async function startApi({ settings, registry, headers = {} }: ApiOptions): Promise<Api> {
  const rateLimit = new RateLimit(settings);
  const sql = connectReader(databaseUrl(settings), 8);
  const spare = connectReader(databaseUrl(settings), 1);
  const snapshots = new Snapshots(spare, registry);
  const sources = new Sources(settings, undefined, sql);
  const context = {
    settings,
    registry,
    sql,
    spare,
    snapshots,
    ledger: new Ledger(sql),
    bitcoin: new BitcoinSource(sources.setupOf(registry.chain("bitcoin"))),
    feeds: new Feeds(settings, snapshots),
    temporal: temporalClient({ retries: false }),
    sources,
    coins: new Coins(settings.COINS_API),
  };
  const { url, drain } = await listen(createListener({ routes, context, rateLimit, headers }), settings);
  // Years of days take seconds to read. If this fails, the first request that needs them tries again and says why.
  context.snapshots
    .current()
    .then((snapshot) => context.ledger.allDays(snapshot, snapshot.streams))
    .catch(() => undefined);
  return {
    url,
    async stop() {
      await Promise.all([drain(), context.feeds.close()]);
      rateLimit.stop();
      await Promise.all([sql.end({ timeout: 1 }), spare.end({ timeout: 1 }), context.temporal.connection.close()]);
    },
  };
}
