import { setFlagsFromString } from "node:v8";
import { healthPort, serveHealth } from "../../worker/health.js";
import { loadSetup, openDatabase, stopSignal } from "../context.js";

export default async function worker(): Promise<void> {
  // Before the slow imports, so that a worker that is still starting also exits 0.
  const stopped = stopSignal();
  // On a machine with much memory, V8 lets garbage grow to more than four times what is in use.
  setFlagsFromString("--heap-growing-percent=200");
  const port = healthPort();
  const [setup, { startWorker }] = await Promise.all([loadSetup(), import("../../worker/worker.js")]);
  await (await openDatabase(setup.settings)).end();
  const running = await startWorker(setup);
  try {
    if (port) await serveHealth(running.probes, setup.settings.HOST, port);
    await Promise.race([stopped, running.ended]);
  } finally {
    await running.stop();
  }
}
