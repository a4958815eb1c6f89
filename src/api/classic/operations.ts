// What bridges-server's operators looked at. /v1/streams and /metrics say more.
import { z } from "zod";
import { DAY, dayOf, now } from "../../model/time.js";
import { rowBounds, topLogQueries } from "../../store/reads/operations.js";
import type { Context } from "../context.js";
import { nothing, Reply, route } from "../http/route.js";
import { databaseLatency } from "../operations/health.js";

const STALE_DAYS = 3;
const STALEST_DAYS = 7;

const check = z.object({ status: z.string(), checkedAt: z.iso.datetime(), latencyMs: z.number().optional() });
const health = z.object({ status: z.string(), timestamp: z.iso.datetime(), db: check });

async function checkDatabase(context: Context): Promise<z.infer<typeof check>> {
  const latencyMs = await databaseLatency(context);
  return { status: latencyMs === undefined ? "ERROR" : "OK", checkedAt: new Date().toISOString(), latencyMs };
}

export const operationRoutes = [
  route({
    path: "/healthcheck",
    summary: "Always 200, with the database's state",
    vital: true,
    input: nothing,
    output: health,
    async answer(_, context) {
      const db = await checkDatabase(context);
      return { status: "OK", timestamp: db.checkedAt, db };
    },
  }),
  route({
    path: "/ready",
    summary: "503 while the database is down",
    vital: true,
    input: nothing,
    output: health.extend({ checkedAt: z.iso.datetime() }),
    async answer(_, context) {
      const db = await checkDatabase(context);
      const { status, checkedAt } = db;
      return new Reply({ status, timestamp: checkedAt, checkedAt, db }, { status: status === "OK" ? 200 : 503 });
    },
  }),
  route({
    path: "/lastblocks",
    summary: "The lowest and highest block of each stream's rows, by `<bridge>-<chain>`",
    cached: true,
    input: nothing,
    output: z.record(z.string(), z.object({ startBlock: z.int().nullable(), endBlock: z.int().nullable() })),
    async answer(_, { sql, registry }) {
      const stored = new Map((await rowBounds(sql)).map((row) => [`${row.bridge}-${row.chain}`, row]));
      const keys = registry.bridges.flatMap(({ name, chains }) => chains.map((chain) => `${name}-${chain}`));
      const boundsOf = (key: string) => ({
        startBlock: stored.get(key)?.first ?? null,
        endBlock: stored.get(key)?.last ?? null,
      });
      return Object.fromEntries(keys.map((key) => [key, boundsOf(key)]));
    },
  }),
  route({
    path: "/stale-bridges",
    summary: "Streams whose last active day began 3 or more days ago",
    cached: true,
    input: nothing,
    output: z.object({
      thresholdDays: z.int(),
      staleCount: z.int(),
      bridges: z.record(
        z.string(),
        z.array(z.object({ chain: z.string(), staleDays: z.int().describe("7 also stands for longer, or never.") })),
      ),
    }),
    async answer(_, { registry, snapshots, ledger }) {
      const snapshot = await snapshots.current();
      const days = await ledger.recentDays(snapshot, snapshot.streams);
      const lastDays = new Map(
        snapshot.streams.map((s, i) => [`${s.bridge.name} ${s.chain}`, days[i]?.at(-1)?.period]),
      );
      const idleDays = (key: string) => Math.min(STALEST_DAYS, (dayOf(snapshot.hour) - (lastDays.get(key) ?? 0)) / DAY);
      const bridges = registry.bridges.flatMap(({ name, chains, destinationChain }) => {
        const stale = chains
          .map((chain) => ({ chain, staleDays: idleDays(`${name} ${chain}`) }))
          .filter(({ chain, staleDays }) => chain !== destinationChain && staleDays >= STALE_DAYS);
        return stale.length > 0 ? [[name, stale] as const] : [];
      });
      const staleCount = bridges.flatMap(([, stale]) => stale).length;
      return { thresholdDays: STALE_DAYS, staleCount, bridges: Object.fromEntries(bridges) };
    },
  }),
  route({
    path: "/top-getlogs",
    summary: "Today's 20 heaviest users of `eth_getLogs`",
    input: nothing,
    output: z.array(
      z.object({
        key: z.string().describe("`<bridge>:<chain>`, or `all:<chain>` for calls that serve several bridges."),
        count: z.int(),
      }),
    ),
    answer: async (_, { sql }) =>
      (await topLogQueries(sql, dayOf(now()), 20)).map(({ bridge, chain, calls }) => ({
        key: `${bridge || "all"}:${chain}`,
        count: calls,
      })),
  }),
];
