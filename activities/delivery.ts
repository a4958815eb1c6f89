import type { Dispatcher } from "../src/delivery/webhooks/dispatcher.js";
import type { Services } from "../src/ingest/services.js";
import { guarded } from "./guard.js";

export const createDeliveryActivities = (services: Services, dispatcher: Dispatcher) => ({
  walkOutbox: (id: string) => guarded(services, undefined, (run) => dispatcher.deliver(id, run)),
});

export type DeliveryActivities = ReturnType<typeof createDeliveryActivities>;
