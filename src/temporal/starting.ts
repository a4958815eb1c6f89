import { type Client, WorkflowNotFoundError, type WorkflowHandle } from "@temporalio/client";
import { MAIN_QUEUE } from "../model/names.js";
import { labelOf, type Party } from "../model/party.js";

/** Calls to Temporal, where one command makes many. */
export const AT_ONCE = 16;

export const startOptions = (workflowId: string, party?: Party) => ({
  workflowId,
  taskQueue: MAIN_QUEUE,
  workflowIdConflictPolicy: "USE_EXISTING" as const,
  // After a crash, a workflow task is handed out again this soon.
  workflowTaskTimeout: "5s" as const,
  typedSearchAttributes: Object.entries(party ? { Bridge: labelOf(party), Chain: party.chain } : {}).map(
    ([name, value]) => ({ key: { name, type: "KEYWORD" as const }, value }),
  ),
});

/** False if there is no such workflow to act on, or `act` says so. */
export async function ifRunning(
  client: Client,
  workflowId: string,
  act: (handle: WorkflowHandle) => Promise<unknown>,
): Promise<boolean> {
  try {
    return (await act(client.workflow.getHandle(workflowId))) !== false;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}
