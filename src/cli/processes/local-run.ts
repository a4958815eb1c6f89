import { type Api, startApi } from "../../api/server.js";
import type { configured } from "../../local/joining.js";
import { requireFree } from "../../local/ports.js";
import { type LocalServers, prepareServers } from "../../local/servers.js";
import { loadRegistry } from "../../registry/registry.js";
import { siteOf } from "../../runtime/secrets.js";
import { databaseUrl } from "../../runtime/settings.js";
import { admitAnalysts, letLogIn, spellAnalysts } from "../../store/analysts.js";
import type { Database } from "../../store/database.js";
import { migrate } from "../../store/migrate.js";
import { ensureConnected, registerSearchAttributes, temporalClient, temporalConfig } from "../../temporal/client.js";
import { Control } from "../../temporal/control.js";
import { startWorker } from "../../worker/worker.js";
import { openDatabase, ownSettings, stopSignal } from "../context.js";

export interface Ports {
  dbPort: number;
  temporalPort: number;
  uiPort: number;
}

/** All of bridgeflow in one process, with its servers beside it. */
export class LocalRun {
  readonly #stops: (() => Promise<unknown>)[] = [];
  #fail: (error: unknown) => void = () => undefined;

  /** Runs `start`, and goes on until Ctrl-C or until a part fails. Then it stops the parts, the last first. */
  async until(start: () => Promise<void>): Promise<void> {
    try {
      await new Promise<void>((resolve, reject) => {
        this.#fail = reject;
        void stopSignal().then(resolve);
        start().catch(reject);
      });
    } finally {
      for (const stop of this.#stops.toReversed()) await stop();
    }
  }

  /** Starts the servers that are not `given`. */
  async startServers(folder: string, ports: Ports, given: ReturnType<typeof configured> = {}): Promise<LocalServers> {
    const wanted = {
      postgres: given.database ? undefined : { port: ports.dbPort },
      temporal: given.temporal ? undefined : { port: ports.temporalPort, uiPort: ports.uiPort },
    };
    const servers = await prepareServers(folder, wanted, console.log);
    this.#stops.push(() => servers.stop());
    for (const server of [servers.postgres, servers.temporal]) if (server) server.daemon.onCrash = this.#fail;
    await servers.start();
    return servers;
  }

  /** Migrates, and starts a worker and the API, on the servers that the settings now name. */
  async startProduct(headers?: Record<string, string>): Promise<{ api: Api; sql: Database; control: Control }> {
    const settings = ownSettings();
    await requireFree(settings.PORT, "the API", "the setting PORT", settings.HOST);
    const [registry, sql] = await Promise.all([loadRegistry(settings), openDatabase(settings, { isMigrating: true })]);
    const client = temporalClient();
    await Promise.all([migrate(sql), ensureConnected(client).then(() => registerSearchAttributes(client))]);

    const api = await startApi({ settings, registry, headers });
    this.#stops.push(() => api.stop());
    const worker = await startWorker({ settings, registry });
    this.#stops.push(() => worker.stop());
    worker.ended.catch(this.#fail);
    return { api, sql, control: new Control(client, sql) };
  }
}

/** How analysts get in. On the launcher's own PostgreSQL, their role is given a login for that. */
export async function openToAnalysts(sql: Database, { postgres }: LocalServers): Promise<string> {
  const analysts = await admitAnalysts(sql);
  if (!postgres || analysts.obstacle) return spellAnalysts(analysts);
  const { password, psql } = postgres.loginFor(analysts.role);
  await letLogIn(sql, analysts.role, password);
  return psql;
}

export function printAddresses(api: Api, { postgres, temporal }: LocalServers, readOnly: string): void {
  console.log(`
  Console      ${api.url}/
  API          ${api.url}/docs
  Volumes      ${api.url}/bridgevolume/all
  Temporal     ${temporal?.uiUrl ?? `${temporalConfig().options.address}, from your settings`}
  PostgreSQL   ${postgres?.psql ?? `${siteOf(databaseUrl(ownSettings()))}, from your settings`}
  Read-only    ${readOnly}

Commands run in this folder, such as \`npx bridgeflow status\`, find these servers. Ctrl-C stops them and keeps the data.`);
}
