import { hostname } from "node:os";
import { findLocalRun } from "../local/joining.js";
import { InputError } from "../model/fault.js";
import type { Registry } from "../registry/registry.js";
import { log } from "../runtime/log.js";
import { explain, siteOf } from "../runtime/secrets.js";
import { databaseUrl, readSettings, type Settings } from "../runtime/settings.js";
import type { Actor } from "../store/actions.js";
import { connect, type Database } from "../store/database.js";
import { checkSchema } from "../store/migrate.js";

export interface Setup {
  settings: Settings;
  registry: Registry;
}

const joinLocalRun = await findLocalRun();

export function ownSettings(): Settings {
  const settings = readSettings();
  log.level = settings.LOG_LEVEL;
  return settings;
}

/** The settings, which lead to the `dev` or `demo` that runs in this folder unless they name other servers. */
export function loadSettings(): Settings {
  joinLocalRun();
  return ownSettings();
}

/** The settings, and the bridges that they name. Adapters are slow to import, so only those who ask wait for them. */
export async function loadSetup(): Promise<Setup> {
  const settings = loadSettings();
  const { loadRegistry } = await import("../registry/registry.js");
  return { settings, registry: await loadRegistry(settings) };
}

/** Connects, and refuses a schema that is not this program's unless it is about to be migrated. */
export async function openDatabase(settings: Settings, { isMigrating = false } = {}): Promise<Database> {
  const url = databaseUrl(settings);
  const sql = connect(url, { connections: 4 });
  await sql`select`.catch((error: unknown) => {
    throw new InputError(
      `PostgreSQL at ${siteOf(url)} cannot be used (${explain(error)}). Start it, or correct DB_URL.`,
    );
  });
  if (!isMigrating) await checkSchema(sql);
  return sql;
}

/** Settles at the first SIGTERM or Ctrl-C. */
export const stopSignal = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => resolve());
  });

/** Who is typing and why, for the log. */
export const actor = ({ reason }: { reason?: string }): Actor => ({
  by: `${process.env.USER ?? process.env.USERNAME ?? "cli"}@${hostname()}`,
  reason,
});
