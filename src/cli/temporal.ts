import { setTimeout as sleep } from "node:timers/promises";
import { type Client, WorkflowNotFoundError, type WorkflowHandle } from "@temporalio/client";
import { InputError } from "../model/fault.js";
import type { RunStatus } from "../model/orders.js";
import { ensureConnected, hasSearchAttributes, temporalClient } from "../temporal/client.js";

const WARN_MS = 3000;
const GIVE_UP_MS = 30_000;

export async function openTemporal(): Promise<Client> {
  const client = temporalClient();
  await ensureConnected(client);
  if (!(await hasSearchAttributes(client)))
    throw new InputError("Temporal is not set up for bridgeflow. Run `bridgeflow migrate`.");
  return client;
}

/** Only a worker can answer a workflow's query, so an answer also shows that one is running. */
export async function askStatus<Status extends RunStatus>(
  client: Client,
  handle: WorkflowHandle,
  warn: (line: string) => void = console.error,
): Promise<Status> {
  const since = Date.now();
  const warning = setTimeout(
    () => warn("No worker answers yet. Start one with `bridgeflow worker` or `bridgeflow dev`."),
    WARN_MS,
  );
  try {
    while (Date.now() - since < GIVE_UP_MS) {
      try {
        return await client.withDeadline(Math.min(Date.now() + 5000, since + GIVE_UP_MS), () =>
          handle.query<Status>("status"),
        );
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) throw error;
        await sleep(250);
      }
    }
  } finally {
    clearTimeout(warning);
  }
  throw new InputError(
    `No worker answered in ${GIVE_UP_MS / 1000} s. The work stays queued, and goes ahead when you start one with \`bridgeflow worker\`.`,
  );
}
