import { afterAll, expect, jest } from "@jest/globals";
import { routes } from "../../src/api/routes.js";
import { type Api, startApi } from "../../src/api/server.js";
import { at, type ChainKey, defineBridge, on, tokensIn } from "../../src/kit/index.js";
import { freePort } from "../../src/local/ports.js";
import { dayOf, hourOf } from "../../src/model/time.js";
import { Registry } from "../../src/registry/registry.js";
import { type Environment, readSettings } from "../../src/runtime/settings.js";
import { closeDay, daysIn } from "../../src/store/rollups.js";
import { freshDatabase } from "../support/database.js";
import { address, type Sample, store } from "./samples.js";

/** The 31st, so that the month before is too short for the same date. */
export const NOW = Date.parse("2026-03-31T12:30:00Z") / 1000;
export const THIS_HOUR = hourOf(NOW);
export const TODAY = dayOf(NOW);

/** The clock stands still unless a test moves it. */
export const clock = { now: NOW };
const stopClock = () => jest.spyOn(Date, "now").mockImplementation(() => clock.now * 1000);

/** Until the next `install`. Calls to Temporal need it, for their deadlines. */
export const useRealTime = () => stopClock().mockRestore();

const bridge = (id: number, name: string, displayName: string, chains: ChainKey[], more = {}) =>
  defineBridge({
    id,
    name,
    displayName,
    url: `https://${name}.example`,
    icon: `icons:${name}`,
    watches: [at(on(chains, address(id)), tokensIn())],
    ...more,
  });

export const registry = new Registry([
  bridge(1, "polygon", "Polygon PoS Bridge", ["ethereum"], { destinationChain: "polygon", protocolId: "240" }),
  bridge(2, "ferry", "Swift Ferry", ["ethereum", "avax", "polygon", "tron"]),
  bridge(3, "idle", "Idle Bridge", ["base"]),
]);

const started: Api[] = [];
afterAll(() => Promise.all(started.map((api) => api.stop())));

export async function serve(environment: Environment, headers?: Record<string, string>) {
  const api = await startApi({
    settings: readSettings({ PORT: "0", COINS_API: `http://127.0.0.1:${await freePort()}`, ...environment }),
    registry,
    headers,
  });
  started.push(api);
  const request = (path: string, init?: RequestInit) => fetch(api.url + path, init);

  /** The body of a successful reply, which must be all and only what its route's schema declares. */
  async function get(path: string) {
    const response = await request(path);
    const body = await response.json();
    expect([response.status, body?.message]).toEqual([200, undefined]);
    const fits = (pattern: string) => new RegExp(`^${pattern.replace(/:\w+/g, "[^/]+")}(\\?|$)`).test(path);
    expect(routes.find((route) => !route.method && fits(route.path))?.output.parse(body)).toEqual(body);
    return body;
  }

  return { ...api, request, get };
}

/** An API on a database of its own that holds these transfers, with the clock at `NOW`. */
export async function install(samples: Sample[] = [], environment: Environment = {}) {
  clock.now = NOW;
  stopClock();
  const { sql, url } = await freshDatabase();
  await store(sql, samples);
  return {
    ...(await serve({ DB_URL: url, ...environment })),
    sql,
    databaseUrl: url,
    /** Builds every day's address totals, as the daily rollup does. */
    async rollUp() {
      for (const day of await daysIn(sql, { from: 0, to: TODAY }, {})) await closeDay(sql, day);
    },
    /** Stores more, and lets a second pass. */
    async add(more: Sample[]) {
      await store(sql, more);
      clock.now++;
    },
  };
}

export type Installation = Awaited<ReturnType<typeof install>>;
