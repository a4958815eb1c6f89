import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { generateWorld, listen, serveWorld } from "../../src/local/generated/world.js";
import { freePort } from "../../src/local/ports.js";
import { DAY, dayOf, now } from "../../src/model/time.js";
import { connect } from "../../src/store/database.js";
import { emptyDatabase } from "../support/database.js";
import { type Product, withProduct } from "../support/product.js";
import { eventually } from "../support/waiting.js";

const API = /(http:\S+)\/docs/;

const READ_ONLY = /Read-only +PGPASSFILE='(.+)' psql postgres:\/\/bridgeflow_analyst_postgres@/;

async function freePorts() {
  return ["--db-port", await freePort(), "--temporal-port", await freePort(), "--ui-port", await freePort()];
}

const serversOf = ({ folder }: Product) =>
  execFileSync("ps", ["-Aww", "-o", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(folder));

function databaseOf(passFile: string) {
  const [host, port, , user, password] = readFileSync(passFile, "utf8").split(/[:\n]/);
  return { password, sql: connect(`postgres://${user}:${password}@${host}:${port}/postgres`) };
}

const statusOf = async (product: Product) =>
  JSON.parse((await product.run("status", "--json")).replace(/^This.*/m, ""));

test("the demo serves a month of true volumes, apart from every real setting, and leaves no process", () =>
  withProduct("The demo test", async (product, defer) => {
    const contacts = [];
    const outside = await listen((request, response) => {
      contacts.push(request.url);
      response.sendStatus(500);
    });
    defer(() => outside.close());
    const real = await emptyDatabase();
    product.settings = {
      DB_URL: real.url,
      TEMPORAL_ADDRESS: new URL(outside.url).host,
      TEMPORAL_NAMESPACE: "production",
      ...{ ETHEREUM_RPC: outside.url, XDAI_RPC: outside.url, COINS_API: outside.url, DISCORD_WEBHOOK: outside.url },
    };
    const ports = await freePorts();
    const demo = product.start("demo", ...ports);
    const api = await demo.printed(API);
    await demo.printed(/Caught up/);

    const [from, to] = [dayOf(now()) - 30 * DAY, dayOf(now()) - DAY];
    const { base } = generateWorld({ seed: 1 });
    const deposits = base.truth(base.blockAt(from - 1) + 1, base.blockAt(to - 1)).filter(({ isDeposit }) => isDeposit);
    await eventually(async () => {
      const reply = await fetch(`${api}/bridgevolume/base`);
      const days = (await reply.json()).filter(({ date }) => date >= from && date < to);
      const total = (field) => days.reduce((sum, day) => sum + day[field], 0);
      expect(reply.headers.get("x-bridgeflow-data")).toBe("generated");
      expect(days).toHaveLength(29);
      expect(total("depositTxs")).toBe(deposits.length);
      expect(total("depositUSD")).toBeCloseTo(deposits.reduce((sum, { usd = 0 }) => sum + usd, 0));
    });

    const { sql, password } = databaseOf(await demo.printed(READ_ONLY));
    const [{ notice }] = await sql`table bridges.this_data_is_generated`.finally(() => sql.end());
    expect(notice).toMatch(/^Generated/);
    expect(demo.output).toContain("GENERATED");
    expect(demo.output + serversOf(product)).not.toContain(password);

    await expect(product.run("status")).rejects.toThrow("not on the demo");
    await expect(product.run("demo", ...ports)).rejects.toThrow(`Another bridgeflow (pid ${demo.pid})`);
    product.settings = { XDAI_RPC: outside.url };
    expect(await product.run("status")).toMatch(/acts on the demo.*polygon +ethereum/s);
    await expect(product.run("backfill", "xdai", "--chain", "xdai", "--from", "1d")).rejects.toThrow("are generated");

    expect(serversOf(product)).not.toEqual([]);
    expect(await demo.stop("SIGINT")).toBe(0);
    expect(serversOf(product)).toEqual([]);
    expect(contacts).toEqual([]);
    expect(await real.sql`select from pg_namespace where nspname = 'bridges'`).toHaveLength(0);
  }));

test("dev follows the starter set, is found by other commands, and comes back from a kill with its data", () =>
  withProduct("The dev test", async (product, defer) => {
    const world = await serveWorld(generateWorld({ seed: 2, journeysPerDay: 100_000 }));
    defer(() => world.close());
    product.settings = world.environment;
    const ports = await freePorts();
    const transfers = async () => (await statusOf(product)).reduce((sum, { transfers }) => sum + transfers, 0);

    const first = product.start("dev", "--starter", ...ports);
    await first.printed(API);
    expect(await statusOf(product)).toHaveLength(9);
    await eventually(async () => expect(await transfers()).toBeGreaterThan(0), 60, 2000);

    const analyst = databaseOf(await first.printed(READ_ONLY));
    defer(() => analyst.sql.end({ timeout: 1 }));
    expect(await analyst.sql`select from bridges.transfers limit 1`).toHaveLength(1);
    await expect(analyst.sql`table bridges.subscriptions`).rejects.toThrow("permission denied");
    const owner = databaseOf(await first.printed(/PostgreSQL +PGPASSFILE='(.+)' psql/));
    expect(await owner.sql`table bridges.subscriptions`.finally(() => owner.sql.end())).toHaveLength(0);
    for (const { password } of [analyst, owner]) expect(first.output).not.toContain(password);

    await first.stop("SIGKILL");
    await eventually(() => expect(serversOf(product)).toEqual([]));
    await expect(product.run("status")).rejects.toThrow("DB_URL is not set");

    const second = product.start("dev", ...ports);
    await second.printed(API);
    const kept = await transfers();
    expect(kept).toBeGreaterThan(0);
    await eventually(async () => expect(await analyst.sql`select from bridges.transfers limit 1`).toHaveLength(1));
    await eventually(async () => expect(await transfers()).toBeGreaterThan(kept), 60, 2000);
    expect(await second.stop()).toBe(0);
  }));

test("dev starts no PostgreSQL where one is configured, and names the API's port if it is taken", () =>
  withProduct("The configured dev test", async (product, defer) => {
    const [{ url, sql }, squatter] = await Promise.all([emptyDatabase(), listen(() => undefined)]);
    defer(() => squatter.close());
    const [PORT, ports] = [new URL(squatter.url).port, await freePorts()];
    product.settings = { DB_URL: url, PORT };
    await expect(product.run("dev", ...ports)).rejects.toThrow(`Port ${PORT}, for the API, is taken`);
    expect(serversOf(product)).toEqual([]);

    product.settings = { DB_URL: url };
    const dev = product.start("dev", ...ports);
    expect((await fetch(`${await dev.printed(API)}/health/ready`)).status).toBe(200);
    expect(serversOf(product).join()).not.toContain("postgres");
    await product.run("pause", "celer", "--chain", "base");
    expect(await sql`select from bridges.streams where paused_at is not null`).toHaveLength(1);
    expect(await dev.stop()).toBe(0);
  }));
