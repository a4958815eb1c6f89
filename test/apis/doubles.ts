// Stand-ins for protocols' APIs, written from their docs and their clients' types. None is a recording.
import { afterEach, jest } from "@jest/globals";
import type { Request, Response } from "express";
import { readChunk } from "../../src/ingest/chunk.js";
import { followHead } from "../../src/ingest/head.js";
import { planFollow, startBackfill } from "../../src/ingest/plans.js";
import { partyOf } from "../../src/model/party.js";
import { createServices } from "../../src/ingest/services.js";
import type { Bridge } from "../../src/kit/index.js";
import { generateWorld, listen, serveWorld } from "../../src/local/generated/world.js";
import { isoOf } from "../../src/model/time.js";
import { Registry } from "../../src/registry/registry.js";
import { type Environment, readSettings } from "../../src/runtime/settings.js";
import { Sources } from "../../src/sources/sources.js";
import { freshDatabase } from "../support/database.js";

export const NOW = Date.parse("2026-03-31T12:30:30Z") / 1000;
export const USDC = {
  1: "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
  8453: "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
};

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  await Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp()));
  jest.restoreAllMocks();
});

export const setClock = (time: number) => jest.spyOn(Date, "now").mockReturnValue(time * 1000);

export type Answer = (query: Record<string, string>, request: Request) => unknown;

/** Answers with `answer`, unless `mischief` says that it has dealt with the request itself. */
export async function serveApi(answer: Answer) {
  const api = {
    calls: [] as Request[],
    mischief: (() => false) as (request: Request, response: Response) => unknown,
    ...(await listen((request, response) => {
      api.calls.push(request);
      if (!api.mischief(request, response)) response.json(answer(request.query as never, request));
    })),
  };
  cleanUps.push(api.close);
  return api;
}

export const settingsFor = (name: string, url: string) => ({
  [`${name}_API`]: url,
  [`${name}_API_KEY`]: "key-of-the-test",
  [`${name}_API_RATE`]: "600000",
});

/** What a bridge reads over HTTP in a window, on every chain of its API, with no database. */
export async function readAll(bridge: Bridge, answer: Answer, from: number, to: number) {
  const watches = bridge.watches.filter((watch) => watch.kind === "api");
  const api = await serveApi(answer);
  const sources = new Sources(readSettings(settingsFor(watches[0].api.name, api.url)));
  const [transfers, quarantined] = [[], []];
  for (const { chain } of watches) {
    const reader = await sources.feeding(bridge, chain).open(bridge, chain);
    for (let next = from; next < to;) {
      const reading = await reader.read({ from: next, to: to - 1 }, {});
      transfers.push(...reading.transfers.map((transfer) => ({ chain, ...transfer })));
      quarantined.push(...reading.quarantined.map((event) => ({ chain, ...event })));
      next = reading.range.to + 1;
    }
  }
  return { transfers, quarantined, calls: api.calls };
}

/** The activities' work for one bridge, on PostgreSQL, with generated chains and prices. */
export async function ingestOf(bridge: Bridge, environment: Environment) {
  setClock(NOW);
  const [{ sql, url }, world] = await Promise.all([freshDatabase(), serveWorld(generateWorld({ seed: 1 }))]);
  const settings = readSettings({ ...world.environment, DB_URL: url, ...environment });
  const start = () => {
    const services = createServices(settings, new Registry([bridge]));
    cleanUps.push(() => services.close());
    return services;
  };
  cleanUps.push(world.close);
  const run = { signal: new AbortController().signal, report: () => undefined };
  const self = {
    sql,
    url,
    services: start(),
    /** Loses all that the worker held in memory. */
    restart: () => void (self.services = start()),
    async backfill(chain: string, from: number, to: number, { reindex = false, pace = 500 } = {}) {
      const stream = { bridge: bridge.name, chain };
      const { range } = await startBackfill(self.services, {
        ...partyOf(stream),
        from: { time: from },
        to: { time: to },
        reindex,
      });
      while (range.from <= range.to)
        range.from = (await readChunk(self.services, { ...partyOf(stream), range, pace, isRepair: reindex }, run)).next;
    },
    /** Follows until it has caught up with the clock. */
    async follow(chain: string, from?: number) {
      const stream = { bridge: bridge.name, chain };
      const { todo } = await planFollow(self.services, { stream, from: from ? { time: from } : undefined });
      for (const range of todo) await self.backfill(chain, range.from, range.to + 1);
      await followHead(self.services, { stream, untilCaughtUp: true }, run);
    },
    rows: async () => [
      ...(await sql`
        select chain, is_deposit, amount::text, status from bridges.transfers order by is_deposit desc, ts, amount`),
    ],
  };
  return self;
}

export function relayRequest(n: number, time: number, { status = "success", amount = 1_000_000 } = {}) {
  const sum = (chainId: number) => ({ currency: { chainId, address: USDC[chainId] }, amount: String(amount) });
  return {
    id: `request-${n}`,
    status,
    createdAt: isoOf(time),
    sender: `0x${"a1".repeat(20)}`,
    recipient: `0x${"b2".repeat(20)}`,
    data: {
      route: { actual: { origin: { inputCurrency: sum(1) }, destination: { outputCurrency: sum(8453) } } },
      inTxs: [{ txHash: `in-${n}`, chainId: 1, timestamp: time }],
      outTxs: status === "success" ? [{ txHash: `out-${n}`, chainId: 8453, timestamp: time + 3 }] : [],
    },
  };
}

/** Both bounds are included, so that records at a window's edge come twice. */
export const relayApi =
  (requests: { createdAt: string }[], pageSize = 50): Answer =>
  ({ startTimestamp, endTimestamp, continuation = "0" }) => {
    const inside = requests.filter(({ createdAt }) => {
      const time = Math.floor(Date.parse(createdAt) / 1000);
      return time >= Number(startTimestamp) && time <= Number(endTimestamp);
    });
    const end = Number(continuation) + pageSize;
    return {
      requests: inside.slice(Number(continuation), end),
      continuation: end < inside.length ? String(end) : undefined,
    };
  };

export const BLOCKCHAINS = {
  avax: "2q9e4r6Mu3U68nU1fYjgbR6JvwrRx36CohpAX5UQxse55x1Q5",
  beam: "2tmrrBo1Lgt1mzzvPSFt73kkQKFas5d1AP88tv9cicwoFp8BSn",
  dfk: "q2aTwKuyzgs8pynF7UXBZCU7DejbZbZ6EUyHr3JQzYgwNPUPi",
};

export const icmMessage = (n: number, time: number, { from = "dfk", to = "beam", isDelivered = true } = {}) => ({
  messageId: n.toString(16).padStart(64, "0"),
  status: isDelivered ? "delivered" : "pending",
  sourceBlockchainId: BLOCKCHAINS[from],
  destinationBlockchainId: BLOCKCHAINS[to],
  from: `0x${"A1".repeat(20)}`,
  to: `0x${"b2".repeat(20)}`,
  sourceTransaction: { txHash: `sent-${n}`, timestamp: time },
  destinationTransaction: isDelivered ? { txHash: `received-${n}`, timestamp: time + 2 } : undefined,
});

/** Newest first. A token is the id of the message before its page. */
export const glacierApi =
  (messages: ReturnType<typeof icmMessage>[], pageSize: number): Answer =>
  ({ pageToken }) => {
    const sorted = messages.toSorted((a, b) => b.sourceTransaction.timestamp - a.sourceTransaction.timestamp);
    const start = sorted.findIndex(({ messageId }) => messageId === pageToken) + 1;
    const page = sorted.slice(start, start + pageSize);
    return { messages: page, nextPageToken: start + pageSize < sorted.length ? page.at(-1).messageId : undefined };
  };
