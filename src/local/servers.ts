import { resolve } from "node:path";
import { InputError } from "../model/fault.js";
import type { Environment } from "../runtime/settings.js";
import { claim } from "./claim.js";
import { requireFree } from "./ports.js";
import { type LocalPostgres, preparePostgres } from "./postgres.js";
import type { Say } from "./programs.js";
import { type LocalTemporal, prepareTemporal } from "./temporal.js";

/** A server that is left out is not started. */
export interface Wanted {
  postgres?: { port: number; settings?: Record<string, string> };
  temporal?: { port: number; uiPort: number; settings?: Record<string, number> };
}

export interface LocalServers {
  postgres?: LocalPostgres;
  temporal?: LocalTemporal;
  /** The settings that lead to these servers. */
  environment: Environment;
  /** Offers settings to the commands that look for this launcher. */
  publish(environment: Environment): void;
  start(): Promise<void>;
  /** Also while they start, or after one has failed to. */
  stop(): Promise<void>;
}

function checkPorts({ postgres, temporal }: Wanted): void {
  const ports = [postgres?.port, temporal?.port, temporal?.uiPort].filter((port) => port !== undefined);
  const wrong = ports.find((port, i) => port < 1 || port > 65_535 || ports.indexOf(port) < i);
  if (wrong !== undefined) {
    throw new InputError(`Port ${wrong} cannot be used. Give each server a port of its own, from 1 to 65535.`);
  }
}

/** Claims the data folder `path`, and makes servers ready to start in it. The first time, that can take minutes. */
export async function prepareServers(path: string, wanted: Wanted, say: Say): Promise<LocalServers> {
  checkPorts(wanted);
  const folder = resolve(path);
  const held = await claim(folder);
  const servers: LocalServers = {
    environment: {},
    publish: (environment) => held.publish(environment),
    async start() {
      await Promise.all([servers.postgres?.daemon.start(), servers.temporal?.daemon.start()]);
    },
    async stop() {
      await Promise.all([servers.postgres?.daemon.stop(), servers.temporal?.daemon.stop()]);
      held.release();
    },
  };

  try {
    if (wanted.postgres) {
      await requireFree(wanted.postgres.port, "PostgreSQL", "--db-port");
      servers.postgres = await preparePostgres({ folder, say, ...wanted.postgres });
      servers.environment.DB_URL = servers.postgres.url;
    }
    if (wanted.temporal) {
      await requireFree(wanted.temporal.port, "Temporal", "--temporal-port");
      await requireFree(wanted.temporal.uiPort, "Temporal's UI", "--ui-port");
      servers.temporal = await prepareTemporal({ folder, say, ...wanted.temporal });
      servers.environment.TEMPORAL_ADDRESS = servers.temporal.address;
      servers.environment.TEMPORAL_UI_URL = servers.temporal.uiUrl;
      servers.environment.TEMPORAL_CONFIG_FILE = servers.temporal.configFile;
    }
    return servers;
  } catch (error) {
    held.release();
    throw error;
  }
}
