import { LRUCache } from "lru-cache";
import { z } from "zod";
import { apiOn, asReadBy, type Bridge } from "../../kit/bridge.js";
import type { Chain } from "../../model/chains.js";
import { ensure } from "../../model/collections.js";
import { NATIVE } from "../../model/transfer.js";
import { isoOf, now } from "../../model/time.js";
import { explain } from "../../runtime/secrets.js";
import { rpcSetting } from "../../runtime/settings.js";
import { ping } from "../../store/reads/pool.js";
import { hasSearchAttributes } from "../../temporal/client.js";
import type { Context } from "../context.js";
import { awaitFor } from "../http/load.js";
import { nothing, Reply, route } from "../http/route.js";
import { askTemporal } from "../temporal.js";

const PATIENCE_MS = 6000;
const KEPT_MS = 30_000;

const status = z.enum(["ok", "degraded", "down"]);
const check = z.object({ status, latencyMs: z.int().optional(), detail: z.string().optional() });
const report = z.object({
  status: status.describe("`down` without the database or Temporal, `degraded` if any other check is not `ok`."),
  checkedAt: z.iso.datetime(),
  database: check,
  temporal: check,
  prices: check,
  chains: z.record(z.string(), check).describe("The providers of each chain that has a stream."),
});

type Check = z.infer<typeof check>;

/** `ask` returns what is left to configure, if anything is. */
function probe(ask: () => Promise<string | undefined>): Promise<Check> {
  const since = performance.now();
  const asked = ask().then(
    (detail): Check => ({
      status: detail ? "degraded" : "ok",
      latencyMs: Math.round(performance.now() - since),
      detail,
    }),
    (error: unknown): Check => ({ status: "down", detail: explain(error) }),
  );
  return awaitFor(PATIENCE_MS, asked, () => ({ status: "down", detail: `No answer within ${PATIENCE_MS / 1000} s.` }));
}

const probeChain = ({ settings, sources }: Context, bridge: Bridge, chain: Chain) =>
  probe(async () => {
    const setting = rpcSetting(chain.sourceKey ?? chain.key);
    if (sources.endpointsOf(chain).length === 0) return `It has no endpoint. Set ${setting}.`;
    await sources.feeding(bridge, chain.key).tip();
    return settings.endpoints[setting] ? undefined : `It uses public endpoints. Set ${setting}.`;
  });

async function probeAll(context: Context): Promise<z.infer<typeof report>> {
  const { spare, snapshots, coins } = context;
  const probeChains = async () => {
    const streams = await awaitFor(
      PATIENCE_MS,
      snapshots.current().then(
        ({ streams }) => streams,
        () => [],
      ),
      () => [],
    );
    const probes = new Map<string, Promise<Check>>();
    for (const { bridge, chain: key } of streams.filter(({ bridge, chain }) => !apiOn(bridge, chain))) {
      const chain = asReadBy(bridge, context.registry.chain(key));
      void ensure(probes, chain.sourceKey ?? key, () => probeChain(context, bridge, chain));
    }
    const sorted = [...probes].sort(([a], [b]) => a.localeCompare(b));
    return Object.fromEntries(await Promise.all(sorted.map(async ([name, asked]) => [name, await asked] as const)));
  };
  const [database, temporal, prices, chains] = await Promise.all([
    probe(() => ping(spare).then(() => undefined)),
    probe(async () => {
      const isReady = await askTemporal(context, () => hasSearchAttributes(context.temporal));
      return isReady ? undefined : "Its search attributes are not registered. Run `bridgeflow migrate`.";
    }),
    probe(() => coins.describe(`ethereum:${NATIVE}`).then(() => undefined)),
    probeChains(),
  ]);
  const isDown = database.status === "down" || temporal.status === "down";
  const isWhole = [database, temporal, prices, ...Object.values(chains)].every((each) => each.status === "ok");
  const overall = isDown ? "down" : isWhole ? "ok" : "degraded";
  return { status: overall, checkedAt: isoOf(now()), database, temporal, prices, chains };
}

/** The route is public, and callers must not be able to spend a provider's quota. */
const reports = new LRUCache<Context, z.infer<typeof report>>({ max: 8, ttl: KEPT_MS, fetchMethod: probeAll });

export const dependenciesRoute = route({
  path: "/health/dependencies",
  summary: "The database, Temporal, the price service and the chains' providers",
  description: "Probed at most every 30 s. What is not configured is `degraded`. 503 when the whole is `down`.",
  vital: true,
  input: nothing,
  output: report,
  async answer(_, context) {
    const body = await reports.forceFetch(context);
    return new Reply(body, { status: body.status === "down" ? 503 : 200 });
  },
});
