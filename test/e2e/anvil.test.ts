import { expect, test } from "@jest/globals";
import { concat, Interface, ZeroHash } from "ethers";
import { ASSETS, priceOf } from "../../src/local/generated/assets.js";
import { dayOf } from "../../src/model/time.js";
import { connect } from "../../src/store/database.js";
import { startAnvil } from "../support/anvil.js";
import { withProduct } from "../support/product.js";
import { startCoins } from "../support/provider.js";
import { temporaryServers } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

const NOON = Date.UTC(2025, 5, 2, 12) / 1000;
const POOL = "0x5427fefa711eff984124bfbb1ab6fbf5e3da1820";
const WETH = ASSETS.find(({ symbol }) => symbol === "WETH");
const TOKEN = WETH.addresses.ethereum;

/** Logs its calldata: the first word as the topic, and the rest as the data. */
const ECHO = "0x365f5f375f51602036036020a100";
/** Returns 18 to any call. */
const EIGHTEEN = "0x60125f5260205ff3";

const celer = new Interface([
  "event Send(bytes32, address sender, address receiver, address token, uint256 amount, uint64, uint64, uint32)",
  "event Relay(bytes32, address sender, address receiver, address token, uint256 amount, uint64, bytes32)",
]);

test("a contract on anvil is indexed through to /bridgevolume, and a reorg takes its transfer back out", () =>
  withProduct("The anvil test", async (product, defer) => {
    const [anvil, coins, servers] = await Promise.all([
      startAnvil(product.folder, NOON),
      startCoins(),
      temporaryServers(),
    ]);
    const sql = connect(servers.postgres.url);
    defer(() => Promise.all([sql.end(), anvil.stop(), coins.close(), servers.discard(product.folder)]));

    const [from] = await anvil.send("eth_accounts");
    await anvil.send("anvil_setCode", POOL, ECHO);
    await anvil.send("anvil_setCode", TOKEN, EIGHTEEN);
    const emit = async (event, ether, ...rest) => {
      const { topics, data } = celer.encodeEventLog(event, [ZeroHash, from, from, TOKEN, ether * 10n ** 18n, ...rest]);
      const hash = await anvil.send("eth_sendTransaction", { from, to: POOL, data: concat([...topics, data]) });
      await eventually(async () => expect(await anvil.send("eth_getTransactionReceipt", hash)).not.toBeNull());
      return hash;
    };
    const deposit = (ether) => emit("Send", ether, 42161, 1, 5000);
    const withdraw = (ether) => emit("Relay", ether, 8453, ZeroHash);

    const early = [await deposit(2n), await withdraw(3n)];
    await anvil.send("anvil_mine", 100);

    product.settings = { ...servers.environment, ETHEREUM_RPC: anvil.url, COINS_API: coins.url };
    await product.run("migrate");
    const [worker, server] = [product.start("worker"), product.start("serve")];
    const api = await server.printed(/(http:\/\/[\d.]+:\d+)/);
    const expectVolume = (depositEther, depositTxs) =>
      eventually(async () => {
        const [day] = await (await fetch(`${api}/bridgevolume/ethereum?id=10`)).json();
        expect(day).toEqual({
          date: String(dayOf(NOON)),
          depositUSD: expect.closeTo(depositEther * priceOf(WETH, NOON), 6),
          withdrawUSD: expect.closeTo(3 * priceOf(WETH, NOON), 6),
          depositTxs,
          withdrawTxs: 1,
        });
      });

    await product.run("backfill", "celer", "--chain", "ethereum", "--from-block", 0, "--to-block", 20);
    await expectVolume(2, 1);

    await product.run("follow", "celer", "--chain", "ethereum", "--from-block", 0);
    const lost = await deposit(10n);
    await expectVolume(12, 2);

    await anvil.send("anvil_reorg", 3, []);
    const late = await deposit(5n);
    await expectVolume(7, 2);
    const rows = await sql`select tx_hash, status, far_chain from bridges.transfers order by block_number`;
    expect(rows.map(Object.values)).toEqual([
      [early[0], "finalized", "arbitrum"],
      [early[1], "finalized", "base"],
      [lost, "reorged", "arbitrum"],
      [late, "confirming", "arbitrum"],
    ]);

    expect(await Promise.all([worker.stop(), server.stop()])).toEqual([0, 0]);
  }));
