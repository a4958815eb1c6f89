import { executeChild } from "@temporalio/workflow";
import { ROLLUPS_ID } from "../src/model/names.js";
import { activities } from "./activities.js";

const patient = () =>
  activities({ startToCloseTimeout: "12 hours", retry: { initialInterval: "10s", maximumAttempts: 5 } });

export async function hourlyRollup(): Promise<void> {
  await Promise.all([patient().rollUpHour(), patient().raiseAlerts()]);
}

export async function dailyRollup(): Promise<void> {
  await patient().rollUpDays();
}

/** Only waits. A parent that continued as new would end its cron children. */
export async function rollups(): Promise<void> {
  await Promise.all([
    executeChild(hourlyRollup, {
      workflowId: `${ROLLUPS_ID}/hourly`,
      cronSchedule: "15 * * * *",
      staticSummary: "Settles provisional prices, checks the closed hour's totals, raises alerts",
    }),
    executeChild(dailyRollup, {
      workflowId: `${ROLLUPS_ID}/daily`,
      cronSchedule: "30 1 * * *",
      staticSummary: "Retries missing prices, recomputes changed days, builds their address totals",
    }),
  ]);
}
