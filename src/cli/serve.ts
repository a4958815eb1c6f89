import { loadSettings, openDatabase, stopSignal } from "./context.js";

export default async function serve(): Promise<void> {
  // Before the slow imports, so that an API that is still starting also exits 0.
  const stopped = stopSignal();
  const settings = loadSettings();
  const [{ startApi }, { loadRegistry }] = await Promise.all([
    import("../api/server.js"),
    import("../registry/registry.js"),
  ]);
  await (await openDatabase(settings)).end();
  const api = await startApi({ settings, registry: await loadRegistry(settings) });
  console.log(`The API is at ${api.url}, and its reference at ${api.url}/docs`);
  await stopped;
  await api.stop();
}
