import { setFlagsFromString } from "node:v8";
import { healthPort, serveHealth } from "../worker/health.js";
import { loadSettings, openDatabase, stopSignal } from "./context.js";

export default async function worker(): Promise<void> {
  // Before the slow imports, so that a worker that is still starting also exits 0.
  const stopped = stopSignal();
  // On a machine with much memory, V8 lets garbage grow to more than four times what is in use.
  setFlagsFromString("--heap-growing-percent=200");
  const settings = loadSettings();
  const port = healthPort();
  const [{ startWorker }, { loadRegistry }] = await Promise.all([
    import("../worker/worker.js"),
    import("../registry/registry.js"),
  ]);
  await (await openDatabase(settings)).end();
  const running = await startWorker({ settings, registry: await loadRegistry() });
  try {
    if (port) await serveHealth(running.probes, settings.HOST, port);
    await Promise.race([stopped, running.ended]);
  } finally {
    await running.stop();
  }
}
