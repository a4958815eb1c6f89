import { afterEach } from "@jest/globals";
import celer from "../../adapters/celer.js";
import { readChunk } from "../../src/ingest/chunk.js";
import { createServices } from "../../src/ingest/services.js";
import { generateWorld } from "../../src/local/generated/world.js";
import { Registry } from "../../src/registry/registry.js";
import { log } from "../../src/runtime/log.js";
import { readSettings } from "../../src/runtime/settings.js";
import { freshDatabase } from "./database.js";
import { type Faults, startCoins, startProvider } from "./provider.js";
import { expectTruth } from "./truth.js";

export const STREAM = { bridge: "celer", chain: "ethereum" };
export const PARTY = { chain: "ethereum", bridges: ["celer"] };
/** Shortly after a new month, so that a range crosses a day and a partition. */
const NOW = Date.UTC(2025, 6, 1, 3) / 1000;

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
log.level = "silent";

/** The pipeline without Temporal, on a generated chain behind a provider with these faults. */
export async function ingestRig(faults: Faults = {}, { blocks = 1500, seed = 1 } = {}) {
  const chain = generateWorld({ seed, journeysPerDay: 15_000, clock: () => NOW }).ethereum;
  const [provider, coins, { url, sql }] = await Promise.all([
    startProvider(chain, faults, seed),
    startCoins(),
    freshDatabase(),
  ]);
  cleanUps.push(provider.close, coins.close, () => sql.end({ timeout: 1 }));
  const whole = { from: chain.head - blocks, to: chain.head };

  /** As a newly started worker has them. */
  function servicesWith(bridge = celer, settings = {}) {
    const environment = { DB_URL: url, ETHEREUM_RPC: provider.url, COINS_API: coins.url, ...settings };
    const services = createServices(readSettings(environment), new Registry([bridge]));
    cleanUps.push(() => services.close());
    return services;
  }
  const services = servicesWith();

  async function read({ range = whole, isRepair = false, using = services } = {}) {
    const run = { signal: new AbortController().signal, report: () => undefined };
    for (let { from } = range; from <= range.to;) {
      from = (await readChunk(using, { ...PARTY, range: { from, to: range.to }, isRepair }, run)).next;
    }
  }

  const truth = () => chain.truth(whole.from, whole.to).filter(({ bridge }) => bridge === "celer");
  const expectExact = (transfers = truth(), finalized = chain.finalized) => expectTruth(sql, transfers, finalized);
  return { chain, provider, coins, sql, whole, services, servicesWith, read, truth, expectExact };
}
