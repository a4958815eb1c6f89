import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "@jest/globals";
import { eventually, isAlive } from "../../test/support/waiting.js";
import { deleteData, temporaryFolder, temporaryServers } from "../../test/support/servers.js";
import { connect } from "../store/database.js";
import { launcherOf } from "./claim.js";
import { freePort } from "./ports.js";
import { prepareServers } from "./servers.js";

const quietly = () => undefined;
async function query(url, text) {
  const sql = connect(url);
  return sql.unsafe(text).finally(() => sql.end());
}

describe("running servers", () => {
  const starting = temporaryServers();
  afterAll(async () => (await starting).discard());

  test("let nobody in without the password, which is in no command line or log", async () => {
    const { postgres, folder } = await starting;
    const { password } = new URL(postgres.url);
    await expect(query(postgres.url.replace(password, "wrong"), "select")).rejects.toThrow(/password authentication/);
    expect(await query(postgres.url, "show listen_addresses")).toEqual([{ listenAddresses: "127.0.0.1" }]);
    expect(await query(postgres.url, "show unix_socket_directories")).toEqual([{ unixSocketDirectories: "" }]);

    const commandLine = execFileSync("ps", ["-ww", "-o", "args", "-p", String(postgres.daemon.pid)]);
    expect(commandLine + postgres.psql + readFileSync(join(folder, "postgres.log"))).not.toContain(password);
    for (const name of ["pgpass", "postgres", "temporal", "launcher.sock", "postgres.log", "temporal.log"]) {
      expect(statSync(join(folder, name)).mode & 0o077).toBe(0);
    }
  });

  test("keep a second launcher out of their folder", async () => {
    const { folder } = await starting;
    await expect(prepareServers(folder, {}, quietly)).rejects.toThrow(`Another bridgeflow (pid ${process.pid})`);
  });

  test("come back from a kill, one at a time, with their data", async () => {
    const { postgres, temporal } = await starting;
    await query(postgres.url, "create table kept as select 1 as one");
    await postgres.daemon.kill();
    expect((await fetch(temporal.uiUrl)).status).toBe(200);
    await postgres.daemon.start();
    await temporal.daemon.kill();
    expect(await query(postgres.url, "table kept")).toEqual([{ one: 1 }]);
    await temporal.daemon.start();
  });

  test("report a crash", async () => {
    const { daemon } = (await starting).temporal;
    const crash = new Promise((resolve) => (daemon.onCrash = resolve));
    process.kill(daemon.pid, "SIGKILL");
    expect((await crash).message).toMatch(/^Temporal stopped. Its log/);
  });
});

test("a taken port is named, and the folder is free again", async () => {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const squatter = createServer().listen(port, "127.0.0.1");
  await expect(prepareServers(folder, { postgres: { port } }, quietly)).rejects.toThrow(`Port ${port}, for PostgreSQL`);
  expect(await launcherOf(folder)).toBeUndefined();
  squatter.close();
  deleteData(folder);
});

test("a killed launcher leaves no process, and the next finds its data, also under a folder closed to others", async () => {
  const parent = temporaryFolder();
  chmodSync(parent, 0o700);
  const folder = join(parent, "data");
  const wanted = {
    postgres: { port: await freePort() },
    temporal: { port: await freePort(), uiPort: await freePort() },
  };
  const script = `
    const { prepareServers } = await import("./src/local/servers.ts");
    const { postgres, temporal, start } = await prepareServers(...${JSON.stringify([folder, wanted])}, () => {});
    await start();
    console.log(JSON.stringify({ url: postgres.url, pids: [postgres.daemon.pid, temporal.daemon.pid] }));`;
  const launcher = spawn(process.execPath, [
    "--import=./test/support/typescript.js",
    "--input-type=module",
    "-e",
    script,
  ]);
  const { url, pids } = JSON.parse(String(await once(launcher.stdout, "data")));
  await query(url, "create table kept as select 1 as one");

  launcher.kill("SIGKILL");
  await eventually(() => expect(pids.filter(isAlive)).toEqual([]));

  const next = await prepareServers(folder, { postgres: wanted.postgres }, quietly);
  await next.start();
  expect(await query(url, "table kept").finally(() => next.stop())).toEqual([{ one: 1 }]);
  deleteData(folder);
  deleteData(parent);
});

test("servers that are stopped while they start are gone when the stop returns", async () => {
  const folder = temporaryFolder();
  const servers = await prepareServers(
    folder,
    { temporal: { port: await freePort(), uiPort: await freePort() } },
    quietly,
  );
  const starting = expect(servers.start()).rejects.toThrow("Temporal did not start");
  const { pid } = servers.temporal.daemon;
  await servers.stop();
  expect(isAlive(pid)).toBe(false);
  await starting;
  deleteData(folder);
});
