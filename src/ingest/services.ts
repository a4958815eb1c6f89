import { LRUCache } from "lru-cache";
import { Coins } from "../prices/coins.js";
import { Pricer } from "../prices/pricer.js";
import { Tokens } from "../prices/tokens.js";
import type { Registry } from "../registry/registry.js";
import { databaseUrl, type Settings } from "../runtime/settings.js";
import { Readers } from "../sources/readers.js";
import { Sources } from "../sources/sources.js";
import { pausedStreamIds } from "../store/control.js";
import { connect, type Database } from "../store/database.js";
import { StoredShelf } from "../store/shelf.js";
import { UsageMeter } from "./usage.js";

/** What the streams of one process share. */
export interface Services {
  settings: Settings;
  registry: Registry;
  sources: Sources;
  readers: Readers;
  tokens: Tokens;
  pricer: Pricer;
  usage: UsageMeter;
  sql: Database;
  /** For backfills and rollups, so that work at the head never waits for a connection. */
  bulkSql: Database;
  /** Half a second old at most, at one query for all streams. */
  isPaused(streamId: number): Promise<boolean>;
  close(): Promise<void>;
}

/** Without `sharesPages`, protocol APIs are asked afresh, and their pages are not stored. */
export function createServices(settings: Settings, registry: Registry, { sharesPages = true } = {}): Services {
  const [sql, bulkSql] = [connect(databaseUrl(settings)), connect(databaseUrl(settings), { connections: 8 })];
  const usage = new UsageMeter(sql);
  const sources = new Sources(settings, usage.count, sql, sharesPages ? (api) => new StoredShelf(sql, api) : undefined);
  const coins = new Coins(settings.COINS_API);
  const tokens = new Tokens(sql, sources, coins);
  const paused = new LRUCache<"all", Set<number>>({ max: 1, ttl: 500, fetchMethod: () => pausedStreamIds(sql) });
  return {
    settings,
    registry,
    sources,
    readers: new Readers(sources),
    tokens,
    pricer: new Pricer(sql, coins, tokens),
    usage,
    sql,
    bulkSql,
    isPaused: async (streamId) => (await paused.forceFetch("all")).has(streamId),
    async close() {
      await Promise.all([sql.end({ timeout: 1 }), bulkSql.end({ timeout: 1 })]);
    },
  };
}
