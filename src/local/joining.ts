import { loadClientConnectConfig } from "@temporalio/envconfig";
import type { Environment } from "../runtime/settings.js";
import { launcherOf } from "./claim.js";

export const DEV_FOLDER = ".bridgeflow/dev";
export const DEMO_FOLDER = ".bridgeflow/demo";

/** All that the demo keeps of the environment. Any other setting might lead it to real data, or page somebody. */
const KEPT_BY_DEMO =
  /^(PATH|HOME|USER|TMPDIR|TERM|TZ|PORT|HOST|LOG_LEVEL|ADMIN_TOKEN|RATE_LIMIT|TRUST_PROXY|WEBHOOK_ALLOW_PRIVATE)$/;

/** The servers that this process's settings name. */
export function configured(): { database?: string; temporal?: string } {
  const { DB_URL, DATABASE_URL } = process.env;
  return {
    database: DB_URL?.trim() || DATABASE_URL?.trim() || undefined,
    temporal: loadClientConnectConfig().connectionOptions.address?.trim() || undefined,
  };
}

function drop(isDropped: (name: string) => boolean): void {
  for (const name of Object.keys(process.env).filter(isDropped)) Reflect.deleteProperty(process.env, name);
}

/** Makes these the process's settings. Temporal's replace all of its others, such as a cloud's key and namespace. */
export function adopt(environment: Environment): void {
  if (environment.TEMPORAL_ADDRESS) drop((name) => name.startsWith("TEMPORAL_"));
  Object.assign(process.env, environment);
}

export function adoptDemo(environment: Environment): void {
  drop((name) => !KEPT_BY_DEMO.test(name));
  adopt(environment);
}

/** The settings that lead to the servers in use, for the commands that join. */
export const serverSettings = (): Environment => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("TEMPORAL_"))),
  DB_URL: configured().database,
});

/**
 * Looks for a `dev`, or else a `demo`, that runs in this folder, and returns the step that joins it.
 * Settings that name other servers win, and then nothing is joined: half of each would mix two installations.
 */
export async function findLocalRun(): Promise<() => void> {
  const { database, temporal } = configured();
  const dev = (await launcherOf(DEV_FOLDER))?.environment;
  if (dev && (!database || database === dev.DB_URL) && (!temporal || temporal === dev.TEMPORAL_ADDRESS)) {
    return () => adopt(dev);
  }
  const demo = (await launcherOf(DEMO_FOLDER))?.environment;
  return () => {
    if (!demo) return;
    if (database ?? temporal) {
      console.error("This acts on the servers in your settings, not on the demo that runs here.");
    } else {
      console.error("This acts on the demo that runs here. Its data is generated.");
      adoptDemo(demo);
    }
  };
}
