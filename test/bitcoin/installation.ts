import { afterAll } from "@jest/globals";
import nbtc from "../../adapters/nbtc.js";
import { startApi } from "../../src/api/server.js";
import { followHead } from "../../src/ingest/head.js";
import { planFollow } from "../../src/ingest/plans.js";
import { createServices } from "../../src/ingest/services.js";
import { Registry } from "../../src/registry/registry.js";
import { type Environment, readSettings } from "../../src/runtime/settings.js";
import { freshDatabase } from "../support/database.js";
import { eventually } from "../support/waiting.js";
import { type Mined, REGTEST, startBitcoinPrices } from "./support.js";

export const RELAYER_TOKEN = "relayer-token-0123456789";
export const NBTC = { bridge: "nbtc", chain: "bitcoin" };

const prices = await startBitcoinPrices();
const cleanUps = [prices.close];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

/** An API and a follower's activities on a database of their own, on regtest unless the settings say otherwise. */
export async function install(environment: Environment = {}, bridges = [nbtc]) {
  const { sql, url } = await freshDatabase();
  const own = { DB_URL: url, PORT: "0", COINS_API: prices.url, BITCOIN_RELAYER_TOKEN: RELAYER_TOKEN };
  const settings = readSettings({ ...REGTEST, ...own, ...environment });
  const registry = new Registry(bridges);
  const [api, services] = [await startApi({ settings, registry }), createServices(settings, registry)];
  cleanUps.push(api.stop, services.close);

  async function ask(path: string, method = "GET", json?: unknown, headers = {}) {
    const response = await fetch(api.url + path, { method, headers, body: JSON.stringify(json) });
    return { status: response.status, body: await response.json() };
  }
  const relay = (method: string, json?: unknown, token = RELAYER_TOKEN) =>
    ask("/v1/bitcoin/blocks", method, json, { authorization: `Bearer ${token}` });

  return {
    sql,
    services,
    ask,
    relay,
    get: async (path: string) => (await ask(path)).body,
    /** The API may take a moment to learn of a new stream. */
    proofOf: (txid: string) =>
      eventually(async () => {
        const { status, body } = await ask(`/v1/bitcoin/deposits/${txid}/proof`);
        if (status !== 200) throw new Error(body.message);
        return body;
      }, 20),
    push: (...blocks: Mined[]) => relay("PUT", blocks),
    rows: async () =>
      (await sql`select amount, status from bridges.transfers order by 1, 2`).map(
        (row) => `${row.amount} ${row.status}`,
      ),
    /** Reads up to the head. */
    async follow(block?: number, stream = NBTC) {
      await services.sources.of(stream.chain).poll();
      await planFollow(services, { stream, from: block === undefined ? undefined : { block } });
      await followHead(
        services,
        { stream, untilCaughtUp: true },
        { signal: new AbortController().signal, report() {} },
      );
    },
  };
}
