import { createServer, request } from "node:http";
import { afterAll, expect, test } from "@jest/globals";
import { generateWorld, listen } from "../../src/local/generated/world.js";
import { freePort, LOOPBACK } from "../../src/local/ports.js";
import { DAY, now } from "../../src/model/time.js";
import { startApi } from "../../src/api/server.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { readSettings } from "../../src/runtime/settings.js";
import { ensureStreams, reportFailure } from "../../src/store/streams.js";
import { address, hash, store } from "../api/samples.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { freshDatabase } from "../support/database.js";
import { withProduct } from "../support/product.js";
import { eventually } from "../support/waiting.js";

const ADMIN_TOKEN = "the-console-test's-token";
const browser = await launchBrowser();
afterAll(() => browser.close());

test(
  "on the demo, a hash leads to its journey, and the operator pauses and resumes a stream",
  () =>
    withProduct("The console test", async (product, defer) => {
      product.settings = { ADMIN_TOKEN };
      const uiPort = await freePort();
      const demo = product.start(
        "demo",
        "--db-port",
        await freePort(),
        "--temporal-port",
        await freePort(),
        "--ui-port",
        uiPort,
      );
      defer(() => demo.stop());
      const url = await demo.printed(/Console +(\S+)/);
      const { page, requests, faults } = await openPage(browser);
      const stateOf = async (query) => (await (await fetch(`${url}v1/streams?${query}`)).json()).data[0].state;
      const search = async (text) => {
        await page.keyboard.press("/");
        await page.keyboard.insertText(text);
        await page.keyboard.press("Enter");
      };

      const { traffic } = generateWorld({ seed: 1 }).base;
      const legsOn = (chain) =>
        traffic.legs(chain, now() - 29 * DAY, now() - DAY).filter(({ journey }) => journey.bridge.name === "across");
      const deposits = legsOn("base").filter(({ isDeposit, copies }) => isDeposit && copies === 1);
      const payouts = new Map(["ethereum", "arbitrum", "optimism"].flatMap(legsOn).map((leg) => [leg.journey.id, leg]));
      const delivered = deposits.find(({ journey }) => payouts.has(journey.id));
      const stuck = deposits.find(({ journey }) => !payouts.has(journey.id));

      await page.goto(url);
      await page.getByText("Demo: generated data").waitFor();
      await search(` ${payouts.get(delivered.journey.id).txHash.toUpperCase()} `);
      await page.getByRole("link", { name: delivered.txHash }).waitFor();
      expect(await page.getByRole("article").innerText()).toMatch(
        /Across\s+Delivered\s+Deposited on Base.*Paid out on/s,
      );
      await search(stuck.txHash);
      await page.getByRole("article").getByText("Overdue").waitFor();

      await page.getByRole("link", { name: "Operations" }).click();
      await page.getByLabel("Filter the streams").fill("celer base");
      await page.getByLabel("Admin token").fill("a mistyped token");
      await page.keyboard.press("Enter");
      await page.getByText("That is not this API's ADMIN_TOKEN.").waitFor();
      await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
      await page.keyboard.press("Enter");
      const row = page.getByRole("row", { name: "Celer" });
      await page.getByRole("button", { name: "Pause celer on base" }).click();
      await row.getByText("Paused").waitFor();
      expect(await stateOf("bridge=celer&chain=base")).toBe("paused");
      await page.keyboard.press("Enter");
      await row.getByText("Following").waitFor();
      expect(await row.getByRole("link", { name: "Temporal" }).getAttribute("href")).toBe(
        `http://${LOOPBACK}:${uiPort}/namespaces/default/workflows/follow%2Fceler%2Fbase`,
      );

      // A paused stream's backfill waits, so it is certain to be seen running.
      await page.getByRole("button", { name: "Pause celer on base" }).click();
      await row.getByText("Paused").waitFor();
      await row.getByRole("link", { name: "Backfill" }).click();
      await page.getByLabel("From").fill("40d");
      await page.keyboard.press("Enter");
      await page.getByRole("button", { name: "Cancel backfill/celer/base" }).click();
      await page.getByText("None is running.").waitFor();
      await page.getByRole("region", { name: "Ended backfills" }).getByText("Cancelled").waitFor();
      expect(await page.getByRole("region", { name: "Ended backfills" }).innerText()).toMatch(
        /From \d{4}-.* UTC\s+to /,
      );

      page.on("dialog", (dialog) => dialog.accept());
      await page.goto(`${url}#/operations/repairs?bridge=across&chain=base&from=1h`);
      const dryRun = () =>
        Promise.all([page.waitForResponse(/dry-runs/), page.getByRole("button", { name: "Dry run" }).click()]);
      // On a loaded machine one can run out of time.
      while ((await dryRun())[0].status() === 504);
      await page.getByRole("button", { name: "Reindex this range" }).click();
      await page.getByText("Reindex from block").first().waitFor();
      await page.getByRole("link", { name: "Log" }).click();
      await page.getByRole("row", { name: "Reindex" }).filter({ hasText: "the console" }).waitFor();

      const stored = await page.context().storageState();
      const session = await page.evaluate("sessionStorage.length");
      expect({ ...stored, session }).toEqual({ cookies: [], origins: [], session: 0 });
      expect(
        requests.filter((asked) => !asked.startsWith(url) || decodeURIComponent(asked).includes(ADMIN_TOKEN)),
      ).toEqual([]);
      expect(faults).toEqual([]);
    }),
  360_000,
);

/** An API with no worker, behind a proxy that serves it under /bridges/ and can be cut off from it. */
async function proxied(defer) {
  const { sql, url: DB_URL } = await freshDatabase();
  const registry = await loadRegistry();
  const settings = readSettings({ DB_URL, PORT: "0", ADMIN_TOKEN, WEBHOOK_ALLOW_PRIVATE: "true" });
  const api = await startApi({ settings, registry });
  defer(() => api.stop());
  const line = { isUp: true };
  const proxy = createServer((asked, response) => {
    const [, path] = /^\/bridges(\/.*)/.exec(asked.url) ?? [];
    if (!path || !line.isUp) return response.writeHead(502).end("Bad gateway");
    const { method, headers } = asked;
    const passed = request(api.url + path, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(passed.on("error", () => response.destroy()));
    response.on("close", () => passed.destroy());
  }).listen(await freePort(), LOOPBACK);
  defer(() => proxy.close().closeAllConnections());
  await eventually(() => expect(proxy.listening).toBe(true));
  return { sql, registry, line, url: `http://${LOOPBACK}:${proxy.address().port}/bridges/` };
}

test("on a phone under a base path, it says what to do when empty or cut off, and outside text stays text", () =>
  withProduct("The base path test", async (_, defer) => {
    const { sql, registry, line, url } = await proxied(defer);
    const { page, requests, faults } = await openPage(browser, { viewport: { width: 375, height: 700 } });
    const expectToFit = async () => expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);
    await page.goto(`${url}?utm_source=chat`);
    await page.getByText("bridgeflow follow across").waitFor();

    const markup = "<img src=x><b>bold";
    const token = { address: address(7), symbol: markup, decimals: 0 };
    await store(sql, [{ time: now(), bridge: "celer", token, usd: 50_000, txHash: hash(5), farChain: "base" }]);
    const streams = registry.bridges.flatMap(({ name, chains }) => chains.map((chain) => ({ bridge: name, chain })));
    await ensureStreams(sql, streams);
    await reportFailure(sql, streams.at(-1), { kind: "unavailable", message: markup, position: 7 });
    await sql`update bridges.streams set unit = 'second', covered = '{[86400,172800)}' where error is not null`;
    await page.goto(`${url}#/bridge/celer?range=7d`);
    await page.getByRole("region", { name: "Large transfers" }).getByText(markup).waitFor();
    await page.getByRole("region", { name: "Volume by day" }).getByText("Ethereum $25K").waitFor();
    await expectToFit();

    await page.goto(`${url}#/operations`);
    await page.getByRole("row").filter({ hasText: "Failing" }).getByText(markup).waitFor();
    expect(await page.locator("tbody tr").count()).toBe(50);
    expect(await page.locator("tbody tr").first().innerText()).toContain("1970-01-02 00:00 – 1970-01-02 23:59");
    await expectToFit();

    line.isUp = false;
    await page.getByRole("alert").getByText("bridgeflow serve").waitFor();
    line.isUp = true;
    await page.getByRole("alert").waitFor({ state: "detached" });
    expect(requests.filter((asked) => !asked.startsWith(url))).toEqual([]);
    expect(faults).toEqual([]);
    await page.close();
  }));

test("the operator adds, tests, disables and deletes a webhook", () =>
  withProduct("The webhook page test", async (_, defer) => {
    const { url } = await proxied(defer);
    const receiver = await listen((_, response) => void response.sendStatus(204));
    defer(() => receiver.close());
    const { page, faults } = await openPage(browser);
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(`${url}#/operations/webhooks`);
    await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
    await page.keyboard.press("Enter");
    await page.getByLabel("URL").fill(receiver.url);
    await page.getByLabel("Description").fill("Whales");
    await page.getByLabel("Bridges").fill("Celer, across");
    await page.keyboard.press("Enter");
    await page.getByText("whsec_").waitFor();
    await page.getByText("transfer.created · celer, across").waitFor();
    await page.getByRole("button", { name: "Test Whales" }).click();
    await page.getByRole("region", { name: "Attempts" }).getByText("HTTP 204").waitFor();
    await page.getByRole("button", { name: "Disable Whales" }).click();
    await page.getByText("Disabled").waitFor();
    await page.getByRole("button", { name: "Delete Whales" }).click();
    await page.getByText("None yet. Add one above.").waitFor();
    expect(faults).toEqual([]);
    await page.close();
  }));
