import { continueAsNew, proxyActivities, workflowInfo } from "@temporalio/workflow";
import type { DeliveryActivities } from "../activities/delivery.js";
import { DELIVERY_QUEUE } from "../src/model/names.js";

/** An endpoint's failure is no failure of the activity, which fails only when PostgreSQL or its worker does. */
const { walkOutbox } = proxyActivities<DeliveryActivities>({
  taskQueue: DELIVERY_QUEUE,
  startToCloseTimeout: "1 hour",
  heartbeatTimeout: "10s",
  retry: { initialInterval: "500ms", maximumInterval: "5s" },
});

/** Delivers one webhook's events until it is disabled or deleted. Its URL, secret and place stay in PostgreSQL. */
export async function deliver(subscriptionId: string): Promise<void> {
  while (await walkOutbox(subscriptionId)) {
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof deliver>(subscriptionId);
  }
}
