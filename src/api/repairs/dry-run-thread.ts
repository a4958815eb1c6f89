// A thread of its own has no module loaded, so it takes the adapters as they are on disk now.
import { parentPort, workerData } from "node:worker_threads";
import { DryRuns } from "../../ingest/dry-run.js";
import { InputError } from "../../model/fault.js";
import { loadRegistry } from "../../registry/registry.js";
import { databaseUrl, readSettings } from "../../runtime/settings.js";
import { connect } from "../../store/database.js";
import type { Job, Message } from "./dry-run.js";

const { settings, order } = workerData as Job;
const post = (message: Message) => parentPort?.postMessage(message);

// Reading them is what keeps their keys out of this thread's errors.
readSettings();
try {
  const runs = new DryRuns(settings, await loadRegistry(settings), connect(databaseUrl(settings), { connections: 2 }));
  post({ report: await runs.run(order, (report) => post({ report })), isLast: true });
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  post({ refusal: error.message });
}
