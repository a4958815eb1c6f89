import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { generateWorld, serveWorld } from "../../src/local/generated/world.js";
import { connect } from "../../src/store/database.js";
import { address } from "../adapters/support.js";
import { KEY, startExplorer } from "../support/explorer.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

const [WALLET, USER] = [address("b1"), address("a1")];

test("a user's wallet bridge, first read without a key, gets its coins from backfill --reindex", () =>
  withProduct("The wallet test", async (product, defer) => {
    const world = generateWorld({ seed: 5, clock: () => 1_760_000_000 });
    const [served, explorer, servers] = await Promise.all([serveWorld(world), startExplorer(), temporaryServers()]);
    const sql = connect(servers.postgres.url);
    defer(() => Promise.all([sql.end(), served.close(), explorer.stop(), servers.discard(product.folder)]));

    mkdirSync(join(product.folder, "bridges"));
    writeFileSync(
      join(product.folder, "bridges/mine.js"),
      `import { defineBridge } from "bridgeflow/kit";
      import { wallets } from "bridgeflow/kit/wallets";
      export default defineBridge({ id: 10001, name: "mine", displayName: "Mine", watches: wallets({ ethereum: "${WALLET}" }) });`,
    );
    const chain = world.ethereum;
    const last = chain.finalized;
    explorer.add(last, USER, WALLET, 10n ** 18n, { blockHash: chain.hashOf(last), timeStamp: `${chain.timeOf(last)}` });
    const backfill = ["backfill", "mine", "--from-block", last - 100, "--to-block", last];
    const rows = async () => [...(await sql`select is_deposit, amount::text, status from bridges.transfers`)];

    product.settings = { ...servers.environment, ...served.environment, ETHERSCAN_API: explorer.url };
    await product.run("migrate");
    const keyless = product.start("worker");
    await product.run(...backfill);
    expect(await rows()).toEqual([]);
    expect(await product.run("status")).toContain("not seen without ETHERSCAN_API_KEY");
    await keyless.stop();

    product.settings.ETHERSCAN_API_KEY = KEY;
    explorer.indexed = last - 10;
    product.start("worker");
    const repair = product.start(...backfill, "--reindex");
    await eventually(async () => expect(await product.run("status")).toContain(`but not yet ${last - 10}`));
    explorer.indexed = chain.head;
    expect(await repair.exited).toBe(0);
    expect(await rows()).toEqual([{ isDeposit: true, amount: "1000000000000000000", status: "finalized" }]);

    const logs = readdirSync(product.folder).filter((file) => file.endsWith(".log"));
    expect(logs.filter((file) => readFileSync(join(product.folder, file), "utf8").includes(KEY))).toEqual([]);
  }));
