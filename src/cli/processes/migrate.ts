import { admitAnalysts, spellAnalysts } from "../../store/analysts.js";
import { migrate } from "../../store/migrate.js";
import { ensureConnected, registerSearchAttributes, temporalClient } from "../../temporal/client.js";
import { loadSettings, openDatabase } from "../context.js";

export default async function migrateCommand(): Promise<void> {
  const sql = await openDatabase(loadSettings(), { isMigrating: true });
  const applied = await migrate(sql);
  console.log(applied.length > 0 ? `Applied ${applied.join(", ")}.` : "The database is up to date.");
  console.log(spellAnalysts(await admitAnalysts(sql)));
  const client = temporalClient();
  await ensureConnected(client);
  await registerSearchAttributes(client);
  console.log("Temporal has the search attributes.");
}
