import { bridgeRoutes } from "./classic/bridges.js";
import { chainRoutes } from "./classic/chains.js";
import { dayStatsRoute } from "./classic/day-stats.js";
import { largeRoutes } from "./classic/large.js";
import { operationRoutes } from "./classic/operations.js";
import { seriesRoutes } from "./classic/series.js";
import { transactionsRoute } from "./classic/transactions.js";
import type { Route } from "./http/route.js";
import { healthRoutes } from "./operations/health.js";
import type { Section } from "./reference/openapi.js";
import { referenceRoutes } from "./reference/page.js";

/** A route that is listed here is served, checked and documented. The first whose path fits answers. */
export const sections: readonly Section[] = [
  {
    name: "classic",
    description: "The routes of DefiLlama's bridges-server. Times are Unix seconds.",
    routes: [...bridgeRoutes, ...chainRoutes, ...seriesRoutes, dayStatsRoute, transactionsRoute, ...largeRoutes],
  },
  { name: "health", description: "For probes and monitors.", routes: [...healthRoutes, ...operationRoutes] },
];

export const routes: readonly Route[] = [...sections.flatMap(({ routes }) => routes), ...referenceRoutes(sections)];
