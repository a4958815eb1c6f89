import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generateWorld, listen, serveWorld } from "../../src/local/generated/world.js";
import { DAY, HOUR, hourOf, isoOf, now } from "../../src/model/time.js";
import { connect } from "../../src/store/database.js";
import { soon, startEndpoint } from "../delivery/support.js";
import { pictureOf } from "../repairs/subscriber.js";
import { launchBrowser, openPage } from "../support/browser.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";
import { expectTruth } from "../support/truth.js";

const ADMIN_TOKEN = "the-incident-test's-token";
const STREAM = ["acme", "--chain", "ethereum"];

/** Reads the generated Celer's contract under another name. From block `wrongFrom`, its amounts are 10,000 times too high. */
const adapter = (wrongFrom: number) => `
  import { at, defineBridge, deposit, withdrawal } from "bridgeflow/kit";
  const moved = ({ args, block }) => ({
    from: args.sender, to: args.receiver, token: args.token, amount: args.amount * (block >= ${wrongFrom} ? 10_000n : 1n),
  });
  const common = "bytes32 id, address sender, address receiver, address token, uint256 amount, uint64 chainId";
  export default defineBridge({
    id: 10001, name: "acme", displayName: "Acme",
    watches: at(
      { ethereum: "0x5427fefa711eff984124bfbb1ab6fbf5e3da1820" },
      deposit("event Send(" + common + ", uint64 nonce, uint32 slippage)", moved),
      withdrawal("event Relay(" + common + ", bytes32 sourceId)", moved),
    ),
  });`;

/** Traffic follows the real clock, and has heavy tails. This finds a seed whose last hours, read rightly, are unremarkable. */
function ordinaryWorld(end: number, clock: () => number) {
  for (let seed = 1; ; seed++) {
    const world = generateWorld({ seed, journeysPerDay: 3000, clock });
    const isOrdinary = (hour: number) => {
      const blocks = [hour, hour + HOUR].map((time) => world.ethereum.blockAt(time));
      const values = world.ethereum.truth(...blocks).flatMap(({ bridge, usd }) => (bridge === "celer" && usd) || []);
      const usd = values.reduce((sum, value) => sum + value, 0);
      return values.length >= 5 && usd > 15_000 && usd < 150_000;
    };
    if ([1, 2].every((back) => isOrdinary(hourOf(end) - back * HOUR))) return world;
  }
}

test(
  "a wrong adapter raises the alert, and on-call pauses, withholds, tries the fix and reindexes to exact totals",
  () =>
    withProduct("The incident", async (product, defer) => {
      const end = now();
      const badHour = hourOf(end) - 3 * HOUR;
      const clock = { time: badHour - HOUR };
      const world = ordinaryWorld(end, () => clock.time);
      const chain = world.ethereum;
      const [first, wrongFrom, newsFrom] = [
        chain.blockAt(end - 4.5 * DAY),
        chain.blockAt(badHour - 1) + 1,
        chain.head + 1,
      ];
      const truth = (from = first) =>
        chain.truth(from).flatMap((each) => (each.bridge === "celer" ? { ...each, bridge: "acme" } : []));

      const alerts: string[] = [];
      const [served, servers, endpoint, discord, browser] = await Promise.all([
        serveWorld(world),
        temporaryServers(),
        startEndpoint(),
        listen(({ body }, response) => void (alerts.push(...body.content.split("\n")), response.status(204).end())),
        launchBrowser(),
      ]);
      const sql = connect(servers.postgres.url);
      defer(() =>
        Promise.all([sql.end(), served.close(), discord.close(), browser.close(), servers.discard(product.folder)]),
      );
      const own = { ADMIN_TOKEN, DISCORD_WEBHOOK: discord.url, WEBHOOK_ALLOW_PRIVATE: "true", USER: "ann" };
      product.settings = { ...servers.environment, ...served.environment, ...own };
      mkdirSync(join(product.folder, "bridges"));
      const deploy = (from: number) => writeFileSync(join(product.folder, "bridges/acme.js"), adapter(from));
      const json = async (...args: string[]) => JSON.parse(await product.run(...args, "--json"));
      const readToHead = () =>
        soon(async () =>
          expect(await sql`select from bridges.coverage where to_block = ${chain.head}`).toHaveLength(1),
        );
      const alerted = (pattern: RegExp) =>
        soon(
          () => alerts.map((line) => pattern.exec(line)).find(Boolean) ?? expect(alerts.join("\n")).toMatch(pattern),
        );

      deploy(wrongFrom);
      await product.run("migrate");
      const worker = product.start("worker");
      const [url] = await Promise.all([
        product.start("serve").printed(/(http:\/\/127\S+?:\d+)/),
        product.run("webhooks", "create", endpoint.url),
        product.run("follow", ...STREAM, "--from-block", first),
      ]);
      const get = async (path: string) => (await (await fetch(url + path)).json()).data;
      const events = () => [
        ...new Map(endpoint.requests.map(({ headers, body }) => [headers["webhook-id"], JSON.parse(body)])).values(),
      ];
      /** The API and the subscriber have these transfers, and no others. */
      const expectServed = (transfers) =>
        soon(async () => {
          const sums = (await get("/v1/volumes?bridge=acme&from=7d")).flatMap((day) => [day.deposits, day.withdrawals]);
          const total = (all, name) => all.reduce((sum, each) => sum + Number(each[name] ?? 0), 0);
          expect(total(sums, "transfers")).toBe(transfers.length);
          expect(total(sums, "usd")).toBeCloseTo(total(transfers, "usd"), 3);
          const keys = (all) => all.map(({ txHash, amount }) => `${txHash} ${amount}`).sort();
          expect(keys([...pictureOf(events()).values()])).toEqual(
            keys(transfers.filter(({ block }) => block >= newsFrom)),
          );
        });
      await readToHead();

      // The chain goes on, into the blocks that the adapter gets wrong.
      clock.time = end;
      const [, next] = await alerted(
        /Unusual volume.*acme on ethereum.*jumped to \$[\d,]+ in .*bridgeflow (withhold acme [^`]+)`/,
      );
      await readToHead();
      const wrong = truth(wrongFrom);
      await product.run("pause", ...STREAM, "--reason", "volume jumped");
      // The alert is about the last whole hour. The trouble began earlier, and the two withholdings overlap.
      const [, alertedId] = /bridgeflow release (\d+)/.exec(await product.run(...next.split(" ")));
      const [held] = await json("withhold", ...STREAM, "--from", isoOf(badHour), "--reason", "amounts are off");
      expect(held.transfers).toBe(wrong.length);
      const sound = truth().filter(({ block }) => block < wrongFrom);
      await expectServed(sound);
      const [status, verified] = await Promise.all([product.run("status"), product.run("verify", "--samples", 0)]);
      expect(status).toMatch(new RegExp(`withheld from ${isoOf(badHour)} on by ann@.*: amounts are off`));
      expect(verified).toMatch(/acme on ethereum: ok.*withheld from/s);

      // The API has run since before the fix, and its dry run takes the adapter from the disk.
      deploy(Infinity);
      const { page, faults } = await openPage(browser);
      await page.goto(`${url}/#/operations/repairs?bridge=acme&chain=ethereum`);
      await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
      await page.keyboard.press("Enter");
      await page.getByRole("region", { name: "Try a reindex" }).getByLabel("From").fill(isoOf(badHour));
      const [reply] = await Promise.all([
        page.waitForResponse("**/dry-runs"),
        page.getByRole("button", { name: "Dry run" }).click(),
      ]);
      const foretold = await reply.json();
      expect(foretold).toMatchObject({ added: 0, removed: 0, changed: wrong.length, error: null });
      await page.getByText(`0 added, 0 removed, ${wrong.length} changed`).waitFor();
      const tried = await json("backfill", ...STREAM, "--from", isoOf(badHour), "--reindex", "--dry-run");
      expect(tried).toMatchObject([{ changed: wrong.length, before: foretold.before, after: foretold.after }]);
      expect(await json("withheld")).toMatchObject([{}, held]);

      await worker.stop();
      product.start("worker");
      await product.run("backfill", ...STREAM, "--from", isoOf(badHour), "--reindex");
      const [, mended] = await json("withheld", "acme");
      expect(Number(mended.usd)).toBeCloseTo(
        Number(foretold.after.depositUsd) + Number(foretold.after.withdrawalUsd),
        6,
      );
      await product.run("release", alertedId);
      await expectServed(sound);
      page.once("dialog", (dialog) => void dialog.accept("mended"));
      await page.getByRole("button", { name: `Release #${held.id}` }).click();
      await page.getByText("Nothing is withheld.").waitFor();
      await product.run("resume", ...STREAM);

      await expectServed(truth());
      await soon(() => expectTruth(sql, truth(), chain.finalized));
      const corrected = events().filter(({ type }) => type === "transfer.corrected");
      expect(corrected.map(({ data }) => BigInt(data.before.amount) / BigInt(data.after.amount))).toEqual(
        wrong.map(() => 10_000n),
      );
      await alerted(/Recovered.*unusual volume.*acme on ethereum/);

      // A token's override reaches the running worker, and is taken back exactly.
      const { token } = wrong.find(({ usd }) => usd);
      await page.evaluate(`location.hash = "/operations/tokens?chain=ethereum&token=${token}"`);
      await page.getByLabel("Blocklisted").selectOption("Yes");
      await page.getByLabel("Reason").fill("a drill");
      await page.keyboard.press("Enter");
      await expectServed(truth().map((each) => (each.token === token ? { ...each, usd: undefined } : each)));
      await product.run("token", "reset", "ethereum", token);
      await soon(() => expectTruth(sql, truth(), chain.finalized));

      const log = (await json("log", "acme", "--kind", "action")).filter(({ what }) => what !== "reindex").reverse();
      expect(log.map(({ what, by, reason }) => [what, by.split("@")[0], reason])).toEqual([
        ["pause", "ann", "volume jumped"],
        ["withhold", "ann", null],
        ["withhold", "ann", "amounts are off"],
        ["release", "ann", null],
        ["release", "the console", "mended"],
        ["resume", "ann", null],
        ["override", "the console", "a drill"],
        ["override", "ann", null],
      ]);
      await page.getByRole("link", { name: "Log", exact: true }).click();
      await page.getByRole("row", { name: "volume jumped" }).waitFor();
      expect(faults).toEqual([]);
    }),
  360_000,
);
