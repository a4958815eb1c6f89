import { type ActivityOptions, proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../activities/index.js";

/** Temporal retries a passing fault a few times. After that the workflow hears of it, shows it, and goes on trying. */
const DEFAULTS: ActivityOptions = {
  startToCloseTimeout: "1 hour",
  heartbeatTimeout: "8s",
  retry: { initialInterval: "500ms", maximumInterval: "2s", maximumAttempts: 3 },
  cancellationType: "TRY_CANCEL",
};

export const activities = (options: ActivityOptions = {}) => proxyActivities<Activities>({ ...DEFAULTS, ...options });
