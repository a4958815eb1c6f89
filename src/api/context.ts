import type { Client } from "@temporalio/client";
import type { Coins } from "../prices/coins.js";
import type { Registry } from "../registry/registry.js";
import type { Settings } from "../runtime/settings.js";
import type { BitcoinSource } from "../sources/bitcoin/source.js";
import type { Sources } from "../sources/sources.js";
import type { Database } from "../store/database.js";
import type { Feeds } from "./delivery/feeds.js";
import type { Ledger } from "./ledger.js";
import type { Snapshots } from "./snapshot.js";

/** What a route answers from. */
export interface Context {
  settings: Settings;
  registry: Registry;
  sql: Database;
  /** A connection that slow queries cannot hold up, for health checks. */
  spare: Database;
  snapshots: Snapshots;
  ledger: Ledger;
  bitcoin: BitcoinSource;
  feeds: Feeds;
  /** These three connect only when they are used, and no read uses them. */
  temporal: Client;
  sources: Sources;
  coins: Coins;
}
