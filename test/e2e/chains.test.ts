import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import express from "express";
import { connect } from "../../src/store/database.js";
import { CASES, OWN_BRIDGES, plant, RANGE, rowsOf } from "../sources/cases.js";
import { URL_KEY } from "../sources/node.js";
import { describeRecorded } from "../sources/recordings.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

/** A price service at which every coin is worth a dollar. It knows no decimals. */
async function startCoins() {
  const server = express()
    .get("/prices/current/:keys", (_, response) => response.json({ coins: {} }))
    .get("/batchHistorical", ({ query }, response) => {
      const pricesAt = (times) => ({ prices: times.map((timestamp) => ({ timestamp, price: 1 })) });
      const asked = Object.entries(JSON.parse(query.coins));
      response.json({ coins: Object.fromEntries(asked.map(([key, times]) => [key, pricesAt(times)])) });
    })
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

const USDC_MINT = { EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v: Buffer.alloc(82).fill(6, 44, 45) };
/** What one of each case's transactions is worth. The recorded IBC denom is a testnet's, and has no decimals. */
const USD = { lumens: 304.26, account: 8_354_897, circle: 81_552.99, wormhole: 5, tether: 2.92, ibc: 0 };

describeRecorded("The built product", () => {
  test("backfills six sources through a kill in mid-walk, then follows and tries them", () =>
    withProduct("The test of other chains", async (product, defer) => {
      const [servers, coins] = await Promise.all([temporaryServers(), startCoins()]);
      const sql = connect(servers.postgres.url);
      defer(() => Promise.all([sql.end(), coins.close().closeAllConnections(), servers.discard(product.folder)]));
      const changes = { hangsFrom: RANGE.from + 500, state: USDC_MINT };
      const streams = await Promise.all(CASES.map(async (each) => ({ ...each, ...(await plant(each, changes)) })));
      const forAll = (work) => Promise.all(streams.map(work));
      const on = ({ bridge, service }) => [bridge, "--chain", service.chain];
      const stored = async ({ bridge }) => {
        const rows = await sql`select block_number::int as position, * from bridges.transfers where bridge = ${bridge}`;
        return [...rows];
      };

      mkdirSync(join(product.folder, "bridges"));
      writeFileSync(join(product.folder, "bridges/own.js"), OWN_BRIDGES);
      product.settings = {
        ...servers.environment,
        ...Object.fromEntries(streams.map(({ service, node }) => [service.setting, node.url])),
        COINS_API: `http://127.0.0.1:${coins.address().port}`,
      };
      await product.run("migrate");
      const doomed = product.start("worker");
      const backfills = streams.map((each) =>
        product.start("backfill", ...on(each), "--from-block", RANGE.from, "--to-block", RANGE.to),
      );
      await forAll((each) =>
        eventually(async () => {
          expect(each.node.hanging).toBeGreaterThan(0);
          expect(await stored(each)).not.toEqual([]);
        }),
      );
      await doomed.stop("SIGKILL");

      for (const { node } of streams) [node.hangsFrom, node.listed.length] = [Infinity, 0];
      product.start("worker");
      expect(await Promise.all(backfills.map(({ exited }) => exited))).toEqual(streams.map(() => 0));
      await forAll(async (each) => {
        const rows = await stored(each);
        expect(rowsOf(rows)).toEqual(each.rows);
        const usd = rows.reduce((sum, { usdValue }) => sum + Number(usdValue), 0) / (rows.length / each.amounts.length);
        expect(usd).toBeCloseTo(USD[each.bridge], 1);
        // What was stored before the kill is not fetched again.
        expect(each.node.listed.filter((position) => position <= RANGE.from + 7)).toEqual([]);
      });

      // Every node prunes all that was read, which must not stop a follower.
      const start = streams[0].node.head;
      for (const { node, service, payload } of streams) {
        node.entries.push({ position: start + 5, txHash: service.hashOf(node.entries.length), payload: payload() });
        [node.oldest, node.head] = [start - 100, start + 10];
      }
      await forAll(async (each) => {
        await product.run("follow", ...on(each), "--from-block", start);
        await eventually(async () => expect(await stored(each)).toHaveLength(each.rows.length + each.amounts.length));
        const { txHash } = each.node.entries.at(-1);
        const tried = await product.run("try", ...on(each), "--json", "--tx", `https://explorer.example/tx/${txHash}`);
        expect(JSON.parse(tried).transfers.map(({ amount }) => BigInt(amount))).toEqual(each.amounts);
      });
      const status = await product.run("status");
      for (const { bridge, service } of streams) expect(status).toMatch(new RegExp(`${bridge} +${service.chain} `));

      const logs = readdirSync(product.folder).filter((file) => file.endsWith(".log"));
      expect(logs.filter((file) => readFileSync(join(product.folder, file), "utf8").includes(URL_KEY))).toEqual([]);
    }));
});
