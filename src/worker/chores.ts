import type { Client } from "@temporalio/client";
import { raiseAlerts } from "../delivery/alerts.js";
import type { Dispatcher } from "../delivery/webhooks/dispatcher.js";
import { joinJourneys } from "../ingest/joining.js";
import { priceAwaited } from "../ingest/pricing.js";
import type { Services } from "../ingest/services.js";
import { every } from "../runtime/async.js";
import { log, warnOnce } from "../runtime/log.js";
import { explain } from "../runtime/secrets.js";
import { streamsAwaitingPrices } from "../store/awaited-prices.js";
import { reopenOverridden } from "../store/overrides.js";
import { Control } from "../temporal/control.js";

/** Starts the work that must go on while Temporal is down or empty. Any number of workers may do it at once. */
export function startChores(services: Services, dispatcher: Dispatcher, client: Client, signal: AbortSignal): void {
  const complain = (chore: string) => (error: unknown) => {
    if (!signal.aborted) warnOnce(chore, { chore, error: explain(error) }, "a chore failed");
  };
  const repeat = (chore: string, seconds: number, work: () => Promise<void>) =>
    void every(seconds * 1000, signal, () => work().catch(complain(chore)));

  const pricing = new Set<number>();
  repeat("prices", 2, async () => {
    for (const stream of await streamsAwaitingPrices(services.sql)) {
      if (pricing.has(stream.id)) continue;
      pricing.add(stream.id);
      // Not awaited: a stream whose chain hangs must not keep the others from their prices.
      void priceAwaited(services, stream, { signal })
        .catch(complain("prices"))
        .finally(() => pricing.delete(stream.id));
    }
  });

  repeat("overrides", 1, () => reopenOverridden(services.bulkSql));
  repeat("journeys", 1, () => joinJourneys(services.bulkSql));
  repeat("alerts", 5, () => raiseAlerts(services.sql, services.settings));
  repeat("usage", 5, () => services.usage.flush());

  const control = new Control(client, services.sql);
  repeat("outbox", 2, () => dispatcher.tidy());
  repeat("webhooks", 0.5, () => control.deliver());
  repeat("restore", 5, async () => {
    const restored = await control.restore();
    if (restored)
      log.info({ streams: restored }, "Temporal had no record of the followed streams, so they were started again");
  });
}
