import { expect } from "@jest/globals";
import { connect } from "../../src/store/database.js";
import { BTC_USD, earlyMainnet, recordedTest, SATOSHI, startBitcoinPrices, startNode } from "../bitcoin/support.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

recordedTest("a Bitcoin backfill that is killed in mid-walk goes on from its last commit, and a follower pauses", () =>
  withProduct("The Bitcoin test", async (product, defer) => {
    const blocks = earlyMainnet();
    const [node, prices, servers] = await Promise.all([
      startNode("bitcoind", blocks.slice(0, 240), { hangFrom: 181 }),
      startBitcoinPrices(),
      temporaryServers(),
    ]);
    const sql = connect(servers.postgres.url);
    defer(() => Promise.all([sql.end(), node.close(), prices.close(), servers.discard(product.folder)]));
    const rows = async () =>
      (await sql`select block_number::int, amount::float8, usd_value::float8 from bridges.transfers order by 1`).map(
        Object.values,
      );
    const truth = SATOSHI.payments.map(([block, satoshis]) => [block, satoshis, (satoshis / 1e8) * BTC_USD]);

    product.settings = {
      ...servers.environment,
      BITCOIN_RPC: node.url,
      BITCOIN_POLL_SECONDS: "1",
      COINS_API: prices.url,
    };
    await product.run("migrate");

    product.settings.NBTC_DEPOSIT_ADDRESSES = SATOSHI.descriptor;
    const worker = product.start("worker");
    const backfill = product.start("backfill", "nbtc", "--from-block", 1, "--to-block", 230);
    await eventually(() => expect(node.served).toContain(181));
    await worker.stop("SIGKILL");
    const [{ toBlock }] = await sql`select to_block::int from bridges.coverage where from_block = 1`;
    Object.assign(node, { served: [], faults: { throttle: 1 } });
    product.start("worker");
    expect(await backfill.exited).toBe(0);
    expect(await rows()).toEqual(truth.slice(0, 5));
    expect(Math.min(...node.served)).toBe(toBlock + 1);

    await product.run("follow", "nbtc", "--from-block", 231);
    await product.run("pause", "nbtc");
    node.chain = blocks;
    expect(JSON.parse(await product.run("status", "--json"))).toMatchObject([{ state: "paused", transfers: 5 }]);
    await product.run("resume", "nbtc");
    await eventually(async () => expect(await rows()).toEqual(truth));

    delete product.settings.NBTC_DEPOSIT_ADDRESSES;
    expect(await product.run("follow", "--all", "--chain", "bitcoin")).toContain(
      "nbtc, which needs NBTC_DEPOSIT_ADDRESSES",
    );
  }),
);
