import { bridgeRoutes } from "./classic/bridges.js";
import { chainRoutes } from "./classic/chains.js";
import { dayStatsRoute } from "./classic/day-stats.js";
import { largeRoutes } from "./classic/large.js";
import { operationRoutes } from "./classic/operations.js";
import { volumeRoutes } from "./classic/series.js";
import { transactionsRoute } from "./classic/transactions.js";
import { consoleRoutes } from "./console.js";
import { feedRoute } from "./delivery/feed.js";
import { signInRoutes } from "./delivery/sign-in.js";
import { webhookRoutes } from "./delivery/webhooks.js";
import type { Route } from "./http/route.js";
import { dependenciesRoute } from "./operations/dependencies.js";
import { healthRoutes } from "./operations/health.js";
import { metricsRoute } from "./operations/metrics.js";
import type { Section } from "./reference/openapi.js";
import { referenceRoutes } from "./reference/page.js";
import { dryRunRoute } from "./repairs/dry-run.js";
import { logRoute } from "./repairs/log.js";
import { overrideRoutes } from "./repairs/overrides.js";
import { withholdingRoutes } from "./repairs/withholdings.js";
import { backfillProgressRoute, backfillRoutes } from "./v1/backfills.js";
import { depositRoutes, relayerRoutes } from "./v1/bitcoin.js";
import { controlRoutes } from "./v1/control.js";
import { flowRoutes } from "./v1/flows.js";
import { installationRoute, tokenCheckRoute } from "./v1/installation.js";
import { journeyRoutes } from "./v1/journeys.js";
import { noticeRoutes } from "./v1/notices.js";
import { quarantineRoute } from "./v1/quarantine.js";
import { searchRoute } from "./v1/search.js";
import { seriesRoutes } from "./v1/series.js";
import { streamsRoute } from "./v1/streams.js";
import { tokensRoute } from "./v1/tokens.js";
import { transferRoutes } from "./v1/transfers.js";
import { volumesRoute } from "./v1/volumes.js";

/** A route that is listed here is served, checked and documented. The first whose path fits answers. */
export const sections: readonly Section[] = [
  {
    name: "v1",
    description: "ISO times, amounts as exact strings, cursors. Nothing is halved or mirrored.",
    routes: [volumesRoute, ...seriesRoutes, ...transferRoutes, tokensRoute, streamsRoute, searchRoute],
  },
  {
    name: "journeys",
    description: "The two legs of transfers, joined by their message keys.",
    routes: [...journeyRoutes, ...flowRoutes],
  },
  {
    name: "installation",
    description: "What this installation reads, and how that is going.",
    routes: [installationRoute, backfillProgressRoute, quarantineRoute, tokenCheckRoute],
  },
  {
    name: "events",
    description: "Pushed as they happen. Webhooks need ADMIN_TOKEN, or a wallet's token from `/v1/auth/verify`.",
    routes: [feedRoute, ...webhookRoutes, ...signInRoutes],
  },
  { name: "notices", description: "Transactions that are announced, and not yet mined.", routes: noticeRoutes },
  {
    name: "bitcoin",
    description: "Deposits' confirmations and proofs, and the routes of a relayer, which need BITCOIN_RELAYER_TOKEN.",
    routes: [...depositRoutes, ...relayerRoutes],
  },
  {
    name: "classic",
    description: "The routes of DefiLlama's bridges-server. Times are Unix seconds.",
    routes: [...bridgeRoutes, ...chainRoutes, ...volumeRoutes, dayStatsRoute, transactionsRoute, ...largeRoutes],
  },
  {
    name: "operator",
    description: "These need ADMIN_TOKEN, and are off without it.",
    routes: [...controlRoutes, ...backfillRoutes],
  },
  {
    name: "repairs",
    description: "For when numbers are wrong. These need ADMIN_TOKEN too.",
    routes: [...withholdingRoutes, dryRunRoute, ...overrideRoutes, logRoute],
  },
  {
    name: "health",
    description: "For probes and monitors.",
    routes: [...healthRoutes, dependenciesRoute, metricsRoute, ...operationRoutes],
  },
];

export const routes: readonly Route[] = [
  ...sections.flatMap(({ routes }) => routes),
  ...referenceRoutes(sections),
  ...consoleRoutes,
];
