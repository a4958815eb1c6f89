import { startApi } from "../api/server.js";
import { loadRegistry } from "../registry/registry.js";
import { loadSettings, openDatabase, stopSignal } from "./context.js";

export default async function serve(): Promise<void> {
  const stopped = stopSignal();
  const settings = loadSettings();
  await (await openDatabase(settings)).end();
  const api = await startApi({ settings, registry: await loadRegistry() });
  console.log(`The API is at ${api.url}`);
  await stopped;
  await api.stop();
}
