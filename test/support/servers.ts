import assert from "node:assert";
import { chmodSync, copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../../src/local/ports.js";
import { prepareServers } from "../../src/local/servers.js";

/** The servers that the whole test run shares. */
export const shared = {
  databaseUrl: String(process.env.TEST_DB_URL),
  temporalAddress: String(process.env.TEST_TEMPORAL_ADDRESS),
};

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "bridgeflow-"));
  chmodSync(folder, 0o755);
  return folder;
}

/** Deletes a data folder, and PostgreSQL's data if that had to be kept elsewhere. */
export function deleteData(folder: string): void {
  const home = join(folder, "postgres");
  if (existsSync(home)) rmSync(realpathSync(home), { recursive: true });
  rmSync(folder, { recursive: true, force: true });
}

// 12 h 45 min from UTC, so that SQL which leans on the server's zone gets both hours and days wrong.
const FOR_TESTS: Record<string, string> = { timezone: "Pacific/Chatham", fsync: "off", max_connections: "300" };

/** A PostgreSQL and a Temporal of the caller's own, which it may kill and start again. */
export async function temporaryServers(temporalSettings = {}, settings = FOR_TESTS) {
  const folder = temporaryFolder();
  const wanted = {
    postgres: { port: await freePort(), settings },
    temporal: { port: await freePort(), uiPort: await freePort(), settings: temporalSettings },
  };
  const servers = await prepareServers(folder, wanted, console.error);
  await servers.start().catch(async (error) => {
    await servers.stop();
    throw error;
  });
  const { postgres, temporal } = servers;
  assert(postgres && temporal);
  return {
    ...servers,
    folder,
    postgres,
    temporal,
    async wipeTemporal() {
      await temporal.daemon.kill();
      for (const suffix of ["", "-wal", "-shm"])
        rmSync(join(folder, "temporal", `temporal.db${suffix}`), { force: true });
      await temporal.daemon.start();
    },
    async discard(keepLogsIn?: string) {
      await Promise.all([temporal.daemon.kill(), servers.stop()]);
      for (const log of keepLogsIn ? ["postgres.log", "temporal.log"] : []) {
        copyFileSync(join(folder, log), join(String(keepLogsIn), log));
      }
      deleteData(folder);
    },
  };
}
