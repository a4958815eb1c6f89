import { seriesRoutes } from "./classic/series.js";
import type { Route } from "./http/route.js";
import { healthRoutes } from "./operations/health.js";

export const routes: readonly Route[] = [...seriesRoutes, ...healthRoutes];
