import { migrate } from "../store/migrate.js";
import { ensureConnected, registerSearchAttributes, temporalClient } from "../temporal/client.js";
import { loadSettings, openDatabase } from "./context.js";

export default async function migrateCommand(): Promise<void> {
  const applied = await migrate(await openDatabase(loadSettings(), { isMigrating: true }));
  console.log(applied.length > 0 ? `Applied ${applied.join(", ")}.` : "The database is up to date.");
  const client = temporalClient();
  await ensureConnected(client);
  await registerSearchAttributes(client);
  console.log("Temporal has the search attributes.");
}
