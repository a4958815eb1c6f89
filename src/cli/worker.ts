import { loadSettings, openDatabase, stopSignal } from "./context.js";

export default async function worker(): Promise<void> {
  // Before the slow imports, so that a worker that is still starting also exits 0.
  const stopped = stopSignal();
  const settings = loadSettings();
  const [{ startWorker }, { loadRegistry }] = await Promise.all([
    import("../worker/worker.js"),
    import("../registry/registry.js"),
  ]);
  await (await openDatabase(settings)).end();
  const running = await startWorker({ settings, registry: await loadRegistry() });
  await Promise.race([stopped, running.ended]);
  await running.stop();
}
