import { loadSetup, openDatabase, stopSignal } from "../context.js";

export default async function serve(): Promise<void> {
  // Before the slow imports, so that an API that is still starting also exits 0.
  const stopped = stopSignal();
  const [setup, { startApi }] = await Promise.all([loadSetup(), import("../../api/server.js")]);
  await (await openDatabase(setup.settings)).end();
  const api = await startApi(setup);
  console.log(`The API is at ${api.url}, and its reference at ${api.url}/docs`);
  await stopped;
  await api.stop();
}
