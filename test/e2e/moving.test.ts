import { describe, expect, test } from "@jest/globals";
import { generateWorld, listen, serveWorld } from "../../src/local/generated/world.js";
import { DAY, dayOf, now } from "../../src/model/time.js";
import { expectTotalsToHold, NOON, oldDatabase } from "../moving/support.js";
import { freshDatabase } from "../support/database.js";
import { NOWHERE, withProduct } from "../support/product.js";
import { eventually } from "../support/waiting.js";

async function install(product, defer) {
  const [{ sql, url }, old, world] = await Promise.all([
    freshDatabase(),
    oldDatabase(),
    serveWorld(generateWorld({ seed: 1 })),
  ]);
  defer(world.close);
  product.settings = { ...world.environment, DB_URL: url };
  return { sql, old };
}

test("an import that is killed halfway through a write goes on, and doubles nothing", () =>
  withProduct("The import test", async (product, defer) => {
    const { sql, old } = await install(product, defer);
    await old.add("celer", "base", [{}]);
    await product.run("import", old.url);
    for (const chain of ["ethereum", "base"]) await old.add("celer", chain, Array(500).fill({}));
    await old.add("owlto", "base", [{}]);

    const count = async () => (await sql`select from bridges.transfers`).length;
    await sql.begin(async (blocker) => {
      // The write for Base has copied its rows when it comes to wait for this.
      await blocker`select from bridges.hourly_volumes for update`;
      const first = product.start("import", old.url);
      await eventually(async () => {
        expect(await count()).toBe(501);
        expect(
          await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
        ).toHaveLength(1);
      });
      await first.stop("SIGKILL");
    });

    const output = await product.run("import", ` ${old.url} `, "--bridge", "Celer", "--from", "2025-06-10");
    expect(output).toContain("Transactions: 500 imported, 501 done earlier, 0 already read by bridgeflow, 0 left out.");
    const last = await product.run("import", old.url);
    expect(last).toContain('1 left out, such as id 1002: no adapter is named "owlto"');
    expect(output + last).not.toContain(new URL(old.url).password);
    expect(await count()).toBe(1001);
    await expectTotalsToHold(sql);
  }));

describe("compare", () => {
  const DATE = dayOf(NOON);
  const point = (date, depositUSD, withdrawUSD, depositTxs, withdrawTxs) => ({
    ...{ date: String(date), depositUSD, withdrawUSD, depositTxs, withdrawTxs },
  });
  const WINDOW = ["--from", "2025-06-09", "--to", "2025-06-12"];

  /** Behind a gateway that takes a key in the path. A series that is a number is that status. */
  async function oldApi(series, defer) {
    const names = Object.keys(series);
    const calls = [];
    const { url, close } = await listen(({ path, query }, response) => {
      calls.push(`${path.replace("/key0123456789", "")} ${query.id ?? ""}`.trim());
      const days = path === "/key0123456789/bridgevolume/all" ? series[names[Number(query.id) - 500]] : 404;
      if (calls.length === 1) response.status(429).set("Retry-After", "0.1").end();
      else if (path === "/key0123456789/bridges")
        response.json({ bridges: names.map((name, i) => ({ id: 500 + i, name })) });
      else if (typeof days === "number") response.status(days).json({ message: "no" });
      else response.json(days);
    });
    defer(close);
    return { url: `${url}/key0123456789/`, calls };
  }

  test("lists what differs, like for like, and its exit code tells agreement, difference and failure apart", () =>
    withProduct("The compare test", async (product, defer) => {
      const { old } = await install(product, defer);
      const dollars = (amount, is_deposit, more = {}) => ({ amount, is_deposit, is_usd_volume: true, ...more });
      for (const bridge of ["polygon", "ccip", "celer", "hop"])
        await old.add(bridge, "ethereum", [dollars("1000", true), dollars("300", false), dollars("100", false)]);
      await old.add("citrea-usdc", "citrea", [dollars("50", false)]);
      await old.add("polygon", "ethereum", [dollars("5", true, { time: now() })]);
      await product.run("import", old.url);

      const same = point(DATE, 1000, 400, 1, 2);
      const api = await oldApi(
        {
          polygon: [point(DATE - 5 * DAY, 1, 1, 1, 1), { ...same, depositUSD: 1005 }],
          ccip: [same],
          "citrea-usdc": [point(DATE, 0, 50, 0, 1)],
          celer: [{ ...same, withdrawUSD: 500 }, point(DATE + DAY, 70, 0, 1, 0)],
          across: 400,
        },
        defer,
      );
      const compare = async (...args) => {
        const command = product.start("compare", api.url, ...args);
        return { code: await command.exited, output: command.output };
      };

      expect(await compare("polygon,ccip", "--bridge", "citrea-usdc", ...WINDOW)).toEqual({
        code: 0,
        output: "Compared 3 days of 3 bridges, from 2025-06-09 to 2025-06-11, within 1%: 0 differ.\n",
      });
      expect(api.calls).toEqual(["/bridges", "/bridges", ...[501, 502, 500].map((id) => `/bridgevolume/all ${id}`)]);

      const [strict, all, recent] = await Promise.all([
        compare("polygon", "celer", "--tolerance", "0.1%", "--json", ...WINDOW),
        compare(...WINDOW),
        compare("polygon"),
      ]);
      expect(strict.code).toBe(2);
      expect(JSON.parse(strict.output).differences.map(Object.values)).toEqual([
        ["celer", "2025-06-10", "withdrawUsd", 500, 400],
        ["celer", "2025-06-11", "depositUsd", 70, 0],
        ["celer", "2025-06-11", "depositTxs", 1, 0],
        ["polygon", "2025-06-10", "depositUsd", 1005, 1000],
      ]);
      expect(all.code).toBe(1);
      expect(all.output).toMatch(/celer +2025-06-10 +withdrawn USD +500 +400 +-20.0%/);
      expect(all.output).toMatch(/does not list hop\.\nacross was not compared: .*HTTP 400/);
      expect(all.output).not.toContain("key0123456789");
      expect(recent).toEqual({ code: 0, output: expect.stringContaining("Compared 0 days") });
    }));

  test("says so if the URL leads to nothing, or to something else", () =>
    withProduct("The wrong URL test", async (product, defer) => {
      const [{ url }, site] = await Promise.all([freshDatabase(), listen((_, response) => response.send("<html>"))]);
      defer(site.close);
      product.settings = { DB_URL: url };
      await Promise.all([
        expect(product.run("compare", NOWHERE)).rejects.toThrow("did not answer ("),
        expect(product.run("compare", site.url)).rejects.toThrow("did not answer as bridges-server does"),
        expect(product.run("compare", "bridges.example")).rejects.toThrow("as a URL"),
      ]);
    }));
});
