import { describe, expect, test } from "@jest/globals";
import { balancesAt } from "../../src/kit/families/sui.js";
import { spellTron } from "../../src/kit/families/tron.js";
import { coinsAt, NATIVE } from "../../src/kit/index.js";
import { readSettings } from "../../src/runtime/settings.js";
import { Sources } from "../../src/sources/sources.js";
import { address, word } from "../adapters/support.js";
import { findIn, Node, readAll } from "./node.js";
import { sui, tronHttp, tronRpc } from "./services.js";

// Payments that leave no event, in the variants of which there is no recording.

describe("TRX", () => {
  const [VAULT, USER] = [address("b1"), address("a1")];
  const bridge = { watches: coinsAt({ tron: VAULT }) };
  const [vault, user] = [VAULT, USER].map((party) => `41${party.slice(2)}`);
  const tx = (type, value, contractRet = "SUCCESS") => ({
    ret: [{ contractRet }],
    raw_data: { contract: [{ type, parameter: { value } }] },
  });
  const transfer = (owner_address, to_address, amount, type = "TransferContract") =>
    tx(type, { owner_address, to_address, amount });
  const call = (call_value, result?) =>
    tx("TriggerSmartContract", { owner_address: user, contract_address: vault, call_value, data: "d0e30db0" }, result);

  test("counts when it comes with a call, and when it leaves, exactly beyond 2^53 sun", async () => {
    const { transfers } = await findIn(tronHttp, bridge, [call(5), transfer(vault, user, 2n ** 53n + 1n)]);
    expect(transfers).toMatchObject([
      { isDeposit: true, token: NATIVE, amount: 5n, from: spellTron(USER), to: spellTron(VAULT) },
      { isDeposit: false, token: NATIVE, amount: 2n ** 53n + 1n, from: spellTron(VAULT), to: spellTron(USER) },
    ]);
  });

  test("is not a TRC-10 token, a call that failed or paid nothing, or a payment between others", async () => {
    const others = transfer(user, `41${"c".repeat(40)}`, 5);
    const txs = [transfer(user, vault, 5, "TransferAssetContract"), call(5, "REVERT"), call(undefined), others];
    expect(await findIn(tronHttp, bridge, txs)).toMatchObject({ transfers: [], quarantined: [] });
  });

  test("is not read from a block that the logs' node has replaced", async () => {
    await expect(findIn(tronHttp, bridge, [call(5)], { forkedAt: 100 })).rejects.toMatchObject({ kind: "outdated" });
  });

  test("comes from TRON_HTTP_RPC where JSON-RPC has a port of its own", async () => {
    const entries = [{ position: 100, txHash: tronRpc.hashOf(1), payload: call(5) }];
    const [rpc, http] = [await Node.start(tronRpc, []), await Node.start(tronHttp, entries)];
    const source = new Sources(readSettings({ TRON_RPC: rpc.url, TRON_HTTP_RPC: http.url })).of("tron");
    expect((await readAll(source, bridge, { from: 100, to: 100 })).transfers).toMatchObject([{ amount: 5n }]);
  });
});

describe("SUI", () => {
  const [VAULT, ANN, BOB] = [word(0xb1), word(0xa1), word(0xa2)];
  const gasSummary = { computationCost: 7, storageCost: 5, storageRebate: 2 };
  const read = (...gains) => {
    const changes = gains.map(([address, gain]) => ({ address, coinType: "0x2::sui::SUI", amount: `${gain}` }));
    return findIn(sui, { watches: balancesAt("0xB1") }, [{ sender: VAULT, changes, gasSummary }]);
  };

  test("that is paid to several at once is a withdrawal to each, without the gas", async () => {
    expect((await read([VAULT, -40], [ANN, 20], [BOB, 10])).transfers).toMatchObject([
      { isDeposit: false, token: NATIVE, amount: 20n, from: VAULT, to: ANN },
      { isDeposit: false, token: NATIVE, amount: 10n, from: VAULT, to: BOB },
    ]);
  });

  test("that goes into an object has no recipient", async () => {
    expect((await read([VAULT, -40])).transfers).toMatchObject([{ isDeposit: false, amount: 30n, to: undefined }]);
  });

  test("that is only spent on gas is no payment", async () => {
    expect((await read([VAULT, -10])).transfers).toEqual([]);
  });
});
