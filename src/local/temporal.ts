import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BARE_ENVIRONMENT } from "./account.js";
import { Daemon } from "./daemon.js";
import { LOOPBACK } from "./ports.js";
import { findTemporal, type Say } from "./programs.js";

export interface LocalTemporal {
  daemon: Daemon;
  address: string;
  uiUrl: string;
  /** Stands in for the user's saved profile, which could add TLS, a key or another namespace. */
  configFile: string;
}

interface Options {
  folder: string;
  port: number;
  uiPort: number;
  /** Dynamic configuration. */
  settings?: Record<string, number>;
  say: Say;
}

/** Finds the program and makes the data folder, if need be. Starts nothing. */
export async function prepareTemporal({ folder, port, uiPort, settings = {}, say }: Options): Promise<LocalTemporal> {
  const home = join(folder, "temporal");
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const configFile = join(home, "client.toml");
  writeFileSync(configFile, '[profile.default]\nnamespace = "default"\n');
  const uiUrl = `http://${LOOPBACK}:${uiPort}`;
  const daemon = new Daemon({
    name: "Temporal",
    command: [
      ...[await findTemporal(say), "server", "start-dev", "--log-level=error"],
      ...[`--ip=${LOOPBACK}`, `--port=${port}`, `--ui-port=${uiPort}`, `--db-filename=${join(home, "temporal.db")}`],
      // Six times the activities per second of the default journal.
      ...["--sqlite-pragma=journal_mode=WAL", "--sqlite-pragma=synchronous=NORMAL"],
      ...Object.entries(settings).map(([name, value]) => `--dynamic-config-value=${name}=${value}`),
    ],
    logFile: join(folder, "temporal.log"),
    env: { ...BARE_ENVIRONMENT, TEMPORAL_VERSION_CHECK_DISABLED: "1" },
    // The UI answers this by asking the server, so it proves both.
    isReady: () =>
      fetch(`${uiUrl}/api/v1/namespaces/default`, { signal: AbortSignal.timeout(2000) })
        .then((reply) => reply.ok)
        .catch(() => false),
  });
  return { daemon, address: `${LOOPBACK}:${port}`, uiUrl, configFile };
}
