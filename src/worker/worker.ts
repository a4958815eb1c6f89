import { fileURLToPath } from "node:url";
import { DefaultLogger, type LogEntry, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { createDeliveryActivities } from "../../activities/delivery.js";
import { createActivities } from "../../activities/index.js";
import { Dispatcher } from "../delivery/webhooks/dispatcher.js";
import { createServices } from "../ingest/services.js";
import { DELIVERY_QUEUE, HEAD_QUEUE, MAIN_QUEUE } from "../model/names.js";
import type { Registry } from "../registry/registry.js";
import { atMost } from "../runtime/async.js";
import { log, warnOnce } from "../runtime/log.js";
import { explain } from "../runtime/secrets.js";
import type { Settings } from "../runtime/settings.js";
import { ping } from "../store/reads/pool.js";
import { temporalClient, temporalConfig, unreachable } from "../temporal/client.js";
import { startChores } from "./chores.js";
import type { Probes } from "./health.js";

/** Activities wait far more than they work, and one that waits for a dead chain must not take another's slot. */
const SLOTS = 5000;
const STOP_MS = 6000;

interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if it stopped by itself. */
  ended: Promise<unknown>;
  probes: Probes;
  stop(): Promise<void>;
}

function forward({ message, meta }: LogEntry): void {
  // Activities log their own failures, once a minute.
  if (/^(Activity failed|No workflows registered)/.test(message)) return;
  const { workflowId, error } = (meta ?? {}) as { workflowId?: string; error?: unknown };
  const text = explain(message);
  warnOnce(text.slice(0, 40), { workflowId, detail: text, error: error && explain(error) }, "Temporal warns");
}

export async function startWorker({
  settings,
  registry,
}: {
  settings: Settings;
  registry: Registry;
}): Promise<RunningWorker> {
  Runtime.install({
    logger: new DefaultLogger("WARN", forward),
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: "WARN", other: "ERROR" }, forward: {} } },
  });
  // A promise that an adapter drops must not take every other stream down with it.
  process.on("unhandledRejection", (error) => warnOnce("", { error: explain(error) }, "a failure went unhandled"));
  const { namespace, options } = temporalConfig();
  const connection = await NativeConnection.connect(options).catch((error: unknown) => {
    throw unreachable(error);
  });
  const services = createServices(settings, registry);
  const dispatcher = new Dispatcher(settings);
  const common = {
    connection,
    namespace,
    activities: createActivities(services),
    maxConcurrentActivityTaskExecutions: SLOTS,
  };
  const workers = await Promise.all([
    Worker.create({
      ...common,
      taskQueue: MAIN_QUEUE,
      workflowBundle: { codePath: fileURLToPath(new URL("../../workflow-bundle.js", import.meta.url)) },
      maxCachedWorkflows: 2000,
      maxHeartbeatThrottleInterval: "3s",
      // How long a dead worker keeps its workflows from the others.
      stickyQueueScheduleToStartTimeout: "2s",
    }),
    Worker.create({ ...common, taskQueue: HEAD_QUEUE, maxHeartbeatThrottleInterval: "7s" }),
    Worker.create({ ...common, taskQueue: DELIVERY_QUEUE, activities: createDeliveryActivities(services, dispatcher) }),
  ]);

  const stopping = new AbortController();
  const ended = Promise.all(workers.map((worker) => worker.run()));
  startChores(services, dispatcher, temporalClient(), stopping.signal);
  log.info({ temporal: options.address, namespace }, "worker started");
  return {
    ended,
    probes: {
      isPolling: () => workers.every((worker) => worker.getState() === "RUNNING"),
      database: () => ping(services.sql),
      // Over the connection that the pollers use, and with their rights.
      temporal: () => connection.workflowService.describeNamespace({ namespace }),
    },
    async stop() {
      stopping.abort();
      for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
      // All that was done is committed, so there is nothing to wait for if Temporal does not answer.
      await atMost(STOP_MS, Promise.allSettled([ended, services.usage.flush()]));
      await Promise.all([services.close(), dispatcher.close()]);
    },
  };
}
