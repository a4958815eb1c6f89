import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generateWorld, serveWorld } from "../../src/local/generated/world.js";
import { freePort } from "../../src/local/ports.js";
import { findPostgres, findTemporal } from "../../src/local/programs.js";
import { startCloud } from "../support/cloud.js";
import { emptyDatabase } from "../support/database.js";
import { withProduct } from "../support/product.js";
import { shared } from "../support/servers.js";
import { expectTruth } from "../support/truth.js";
import { eventually } from "../support/waiting.js";

const KEY = "a-key-for-temporal-cloud";
const cli = await findTemporal(console.error);

const temporal = (...args: string[]) =>
  execFileSync(cli, [...args, "--address", shared.temporalAddress, "--disable-config-file"], { stdio: "pipe" });

/** To a worker, a new namespace is an empty Temporal. */
function newNamespace(name: string): string {
  temporal("operator", "namespace", "create", "--namespace", name);
  return name;
}

async function startChain(defer) {
  const world = generateWorld({ seed: 4, journeysPerDay: 5000, clock: () => 1_760_000_000 });
  const served = await serveWorld(world);
  defer(() => served.close());
  const chain = world.ethereum;
  const first = chain.head - 500;
  const truth = () => chain.truth(first).filter(({ bridge }) => bridge === "celer");
  expect(truth().length).toBeGreaterThan(0);
  return {
    chain,
    environment: served.environment,
    follow: ["follow", "celer", "--chain", "ethereum", "--from-block", first],
    isExactIn: (sql) => eventually(() => expectTruth(sql, truth(), chain.finalized)),
  };
}

test.concurrent("behind TLS and an API key, migrate names the command that it may not run, and a worker works", () =>
  withProduct("The cloud test", async (product, defer) => {
    const [{ url, sql }, celer] = await Promise.all([emptyDatabase(), startChain(defer)]);
    const namespace = newNamespace("flows.a1b2c");
    temporal(
      "operator",
      "search-attribute",
      "create",
      "--namespace",
      namespace,
      "--name",
      "Chain",
      "--type",
      "Keyword",
    );
    const cloud = await startCloud(product.folder, shared.temporalAddress, namespace, KEY);
    defer(() => cloud.close());
    const WORKER_HEALTH_PORT = String(await freePort());
    const settings = { ...celer.environment, ...cloud.environment, DB_URL: url, WORKER_HEALTH_PORT };

    product.settings = settings;
    const refused = product.start("migrate");
    expect(await refused.exited).toBe(1);
    const command = await refused.printed(/PERMISSION_DENIED.*`temporal (.*)`/);
    expect(command).toMatch(/--namespace flows.a1b2c --name Bridge --type Keyword --name State --type Keyword$/);
    temporal(...command.split(" "));
    await eventually(() => product.run("migrate"));

    const worker = product.start("worker");
    product.settings = { ...settings, TEMPORAL_API_KEY: "a-key-that-has-expired" };
    const strangers = [product.start("migrate"), product.start("worker")];
    for (const stranger of strangers) {
      expect([await stranger.exited, stranger.output]).toEqual([1, expect.stringContaining("Check TEMPORAL_API_KEY")]);
    }
    product.settings = settings;
    await product.run(...celer.follow);
    await celer.isExactIn(sql);

    const answers = (path, status, body) =>
      eventually(async () => {
        const reply = await fetch(`http://127.0.0.1:${WORKER_HEALTH_PORT}${path}`);
        expect([reply.status, await reply.json()]).toMatchObject([status, body]);
      });
    await answers("/health/ready", 200, { status: "ok" });
    await sql`alter schema bridges rename to gone`;
    cloud.isDown = true;
    await answers("/health/ready", 503, { status: "down", polling: true, database: false, temporal: false });
    await answers("/health", 200, { status: "ok" });
    await sql`alter schema gone rename to bridges`;
    cloud.isDown = false;
    await answers("/health/ready", 200, { status: "ok" });
    expect([refused, worker, ...strangers].map(({ output }) => output).join()).not.toMatch(/a-key-/);
  }),
);

test.concurrent("a dump restored beside an empty Temporal goes on following, and keeps its pauses", () =>
  withProduct("The restore test", async (product, defer) => {
    const [before, after, celer] = await Promise.all([emptyDatabase(), emptyDatabase(), startChain(defer)]);
    const settings = { ...celer.environment, TEMPORAL_ADDRESS: shared.temporalAddress };
    product.settings = { ...settings, DB_URL: before.url, TEMPORAL_NAMESPACE: newNamespace("before-the-loss") };
    await product.run("migrate");
    const worker = product.start("worker");
    await Promise.all([product.run(...celer.follow), product.run("pause", "across", "--chain", "base")]);
    await celer.isExactIn(before.sql);

    const [{ major }] = await before.sql`select current_setting('server_version_num')::int / 10000 as major`;
    const bin = await findPostgres({}, major, console.error);
    const dump = join(product.folder, "bridgeflow.dump");
    execFileSync(join(bin, "pg_dump"), ["--format=custom", "--schema=bridges", `--file=${dump}`, before.url]);
    await worker.stop("SIGKILL");
    celer.chain.reorg(40);
    celer.chain.mine(500);

    const flags = ["--single-transaction", "--no-owner", "--no-privileges", `--dbname=${after.url}`];
    execFileSync(join(bin, "pg_restore"), [...flags, dump]);
    product.settings = { ...settings, DB_URL: after.url, TEMPORAL_NAMESPACE: "after-the-loss" };
    await expect(product.run("migrate")).rejects.toThrow("namespace create --namespace after-the-loss");
    newNamespace("after-the-loss");
    expect(await eventually(() => product.run("migrate"))).toContain("The database is up to date.");
    product.start("worker");
    await celer.isExactIn(after.sql);
    expect(await after.sql`select from bridges.streams where paused_at is not null`).toHaveLength(1);
  }),
);

test.each(["0", "70000", "http"])("WORKER_HEALTH_PORT=%s is refused", (WORKER_HEALTH_PORT) =>
  withProduct("A bad port", async (product) => {
    product.settings = { WORKER_HEALTH_PORT };
    await expect(product.run("worker")).rejects.toThrow("WORKER_HEALTH_PORT must be a port from 1 to 65535");
  }),
);
