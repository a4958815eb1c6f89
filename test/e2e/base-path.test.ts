import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import which from "which";
import { startApi } from "../../src/api/server.js";
import { Daemon } from "../../src/local/daemon.js";
import { freePort } from "../../src/local/ports.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { readSettings } from "../../src/runtime/settings.js";
import { Writer } from "../delivery/chain.js";
import { transports } from "../delivery/feed-client.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { freshDatabase } from "../support/database.js";
import { deleteData, temporaryFolder } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

const nginx = which.sync("nginx", { path: `${process.env.PATH}:/usr/sbin`, nothrow: true });
if (!nginx) console.warn("The tests of a base path are skipped, because nginx is not installed.");

/** nginx with deploy/nginx.conf, before the API at `upstream`. */
async function startNginx(folder: string, upstream: string) {
  const port = await freePort();
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const location = readFileSync("deploy/nginx.conf", "utf8").replace("http://127.0.0.1:3000", upstream);
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; events {}
    http { access_log off; ${buffers.join(" ")} server { listen 127.0.0.1:${port}; ${location} } }`,
  );
  const base = `http://127.0.0.1:${port}/flow/`;
  const daemon = new Daemon({
    name: "nginx",
    command: [nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
    logFile: join(folder, "nginx.log"),
    env: { PATH: process.env.PATH },
    isReady: () => fetch(base).then(Boolean, () => false),
  });
  await daemon.start();
  return { base, daemon };
}

(nginx ? describe : describe.skip)("under a base path behind nginx", () => {
  let folder, api, proxy, browser, writer;
  beforeAll(async () => {
    const { url, sql } = await freshDatabase();
    folder = temporaryFolder();
    writer = await Writer.open(sql, { bridge: "celer" });
    api = await startApi({ settings: readSettings({ DB_URL: url, PORT: "0" }), registry: await loadRegistry({}) });
    [proxy, browser] = await Promise.all([startNginx(folder, api.url), launchBrowser()]);
  });
  afterAll(async () => {
    await browser?.close();
    await Promise.all([proxy?.daemon.stop(), api?.stop()]);
    deleteData(folder);
  });

  test("the console loads without the closing slash too, and hears of a new transfer", async () => {
    const { page, requests, faults } = await openPage(browser);
    const feed = page.waitForResponse(/v1\/feed/);
    await writer.mine([1]);
    await page.goto(proxy.base.slice(0, -1));
    await feed;
    await writer.mine([{ n: 2, usd: 7_000_000 }]);
    await page.getByRole("region", { name: "Large transfers" }).getByText("$7M").waitFor();
    expect(requests.slice(1).filter((asked) => !asked.startsWith(proxy.base))).toEqual([]);
    expect(faults).toEqual([]);
    await page.close();
  });

  test.each(["docs", "docs/"])("the reference at %s loads, and its requests reach the API", async (path) => {
    const { page, requests, faults } = await openPage(browser);
    await page.goto(proxy.base + path);
    await page.getByText("Whether the process is alive").click();
    const answered = page.waitForResponse(/health$/);
    await page.getByRole("button", { name: "Execute" }).click();
    expect((await answered).status()).toBe(200);
    expect(requests.filter((asked) => !asked.startsWith(proxy.base))).toEqual([]);
    expect(faults).toEqual([]);
    await page.close();
  });

  test.each(Object.keys(transports))("an event arrives by %s", async (name) => {
    const heard = [];
    const client = await transports[name](`${proxy.base}v1/feed`, ({ type }) => heard.push(type));
    await writer.mine([3]);
    await eventually(() => expect(heard).toContain("transfer.created"));
    client.close();
  });

  test("callers are held to the rate limit, although the proxy is on loopback", async () => {
    expect((await fetch(`${proxy.base}v1/streams`)).headers.has("ratelimit")).toBe(true);
  });
});
