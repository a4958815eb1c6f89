// Blocks, addresses and the deposit rule. The recorded data's facts are model-labelled or its sources' own.
import { describe, expect, test } from "@jest/globals";
import { Block } from "bitcoinjs-lib";
import nbtc from "../../adapters/nbtc.js";
import { bytesAt, defineBridge, NATIVE, paymentsTo } from "../../src/kit/index.js";
import { readSettings } from "../../src/runtime/settings.js";
import { merkleBranch, spellHash } from "../../src/sources/bitcoin/hashes.js";
import { checkDescent } from "../../src/sources/bitcoin/headers.js";
import { NETWORKS } from "../../src/sources/bitcoin/networks.js";
import { Payments } from "../../src/sources/bitcoin/payments.js";
import { checkedBlock, decodeBlock, decodeTransaction, scriptOf } from "../../src/sources/bitcoin/wire.js";
import {
  ADDRESS,
  bytes,
  deposit,
  earlyMainnet,
  mine,
  RECIPIENT,
  recorded,
  recordedTest,
  REGTEST,
  rootFrom,
  SCRIPT,
  transaction,
} from "./support.js";

const { mainnet, testnet, regtest } = NETWORKS;
const outputsOf = ({ transactions }) => transactions.flatMap(({ outputs }) => outputs);

async function found(transactions, settings = {}, bridge = nbtc) {
  const payments = await Payments.of(bridge, readSettings({ ...REGTEST, ...settings }));
  return payments.map(transactions, { position: 1, blockHash: undefined, time: 0 });
}
const foundIn = async (tx, settings?) => found([await decodeTransaction(Buffer.from(tx.toBuffer()))], settings);

describe("recorded", () => {
  recordedTest("blocks 1-255 link up and hold 262 transactions, with the first payment in 170", async () => {
    const blocks = [];
    for (const { height, rawBlockHex } of earlyMainnet().slice(1)) {
      const block = await checkedBlock(mainnet, bytes(rawBlockHex), height);
      checkDescent(mainnet, blocks, block);
      blocks.push(block);
    }
    expect([blocks.length, blocks[0].parent]).toEqual([255, mainnet.genesis]);
    expect(blocks.flatMap(({ transactions }) => transactions)).toHaveLength(262);
    expect(blocks[254].hash).toBe("00000000d0a75c861fabf9ff7b92022f60e4afeed9331fe5aa073d8e4706fe3c");
    const { hash, outputs } = blocks[169].transactions[1];
    expect(spellHash(hash)).toMatch(/^f4184fc5.*9e16$/);
    expect(outputs.map(({ satoshis }) => satoshis)).toEqual([1_000_000_000n, 4_000_000_000n]);
  });

  recordedTest("block 702861 is full, and holds", async () => {
    const raw = recorded("mainnet-702861.bin");
    const block = await checkedBlock(mainnet, raw, 702_861);
    const outputs = outputsOf(block);
    const parsed = Block.fromBuffer(raw);
    expect({
      hash: block.hash,
      size: [raw.length, parsed.weight()],
      transactions: [block.transactions.length, parsed.transactions.filter((tx) => tx.hasWitnesses()).length],
      outputs: [outputs.length, outputs.filter(({ script }) => script[0] === 0x6a).length],
      satoshis: outputs.reduce((sum, { satoshis }) => sum + satoshis, 0n),
    }).toMatchObject({
      hash: "000000000000000000000c835b2adcaedc20fdf6ee440009c249452c726dafae",
      size: [1_381_836, 3_993_054],
      transactions: [2500, 2065],
      outputs: [6015, 23],
      satoshis: 2_883_682_728_990n,
    });
    expect(outputs.filter(({ script }) => script.toString("hex").startsWith("5120"))).toEqual([]);
    await expect(checkedBlock(mainnet, raw, 702_862)).rejects.toThrow("states another height");
  });

  recordedTest("testnet block 924634 holds, and each of its 15 transactions has a proof", async () => {
    const raw = recorded("testnet-924634.bin");
    const block = await checkedBlock(testnet, raw, 924_634);
    expect(block.hash).toBe("000000000000045e0b1660b6445b5e5c5ab63c9a4f956be7e1e69be04fa4497b");
    expect([Block.fromBuffer(raw).weight(), outputsOf(block).length]).toEqual([17_168, 29]);
    const leaves = block.transactions.map(({ hash }) => hash);
    const roots = leaves.map((leaf, index) =>
      rootFrom({ txid: spellHash(leaf), index, branch: merkleBranch(leaves, index).map(spellHash) }),
    );
    expect(roots).toEqual(Array(15).fill(block.merkleRoot));
    await expect(checkedBlock(mainnet, raw, 924_634)).rejects.toThrow("easier target than mainnet allows");
  });

  recordedTest("a block with any one byte changed is refused, in a witness too", async () => {
    const raw = recorded("testnet-924634.bin");
    const reasons = new Set();
    for (let at = 0; at < raw.length; at += 23) {
      const error = await checkedBlock(testnet, Buffer.from(raw).fill(raw[at] ^ 0x10, at, at + 1), 924_634).catch(
        (e) => e,
      );
      expect([at, error.name]).toEqual([at, "InputError"]);
      reasons.add(error.message);
    }
    expect(reasons).toContain("Block 924634 does not match its witness commitment.");
  });

  const depositsIn = async (height) => {
    const { block } = await decodeBlock(bytes(String(recorded(`nbtc-regtest-${height}.hex`)).trim()), height);
    return { block, ...(await found(block.transactions)) };
  };
  const like = (start, end) => expect.stringMatching(`^0x${start}[\\da-f]+${end}$`);

  recordedTest("nBTC's block 327 has two deposits, and no proof of work", async () => {
    const { block, transfers } = await depositsIn(327);
    expect(transfers).toMatchObject([
      { txHash: like("3d40280c", "979e"), amount: 70_000n, to: like("11223344", "ccdd00"), isDeposit: true },
      { txHash: like("9752c64f", "6e7c"), amount: 60_000n, to: like("aabbccdd", "778899"), farChain: "sui" },
    ]);
    await expect(checkedBlock(regtest, block.raw, 327)).rejects.toThrow("lacks proof of work");
  });

  recordedTest("nBTC's block 329 has its OP_RETURN after the change, and is no child of 327", async () => {
    const { block, transfers } = await depositsIn(329);
    expect(transfers).toMatchObject([
      { txHash: like("8af4f7ce", "3ec3"), amount: 50_000n, to: like("bbad40ec", "a4499c") },
    ]);
    expect(block.transactions[1].outputs[2].script[0]).toBe(0x6a);
    expect(block.parent).not.toBe((await depositsIn(327)).block.hash);
  });

  recordedTest("ZetaChain's deposit is read by an adapter of its own", async () => {
    const { hex, txid } = JSON.parse(String(recorded("zetachain-deposit.json")));
    const watches = paymentsTo(["bc1qm24wp577nk8aacckv8np465z3dvmu7ry45el6y"], (movement, { memos }) => ({
      ...movement,
      to: bytesAt(memos[0], 2),
    }));
    const zeta = defineBridge({ ...nbtc, watches });
    const { transfers } = await found([await decodeTransaction(bytes(hex))], { BITCOIN_NETWORK: "Main" }, zeta);
    expect(transfers).toMatchObject([
      { messageKey: `0x${txid}:0`, token: NATIVE, amount: 10_000n, to: "0x67ed0bcc4e1256bc2ce87d22e190d63a120114bf" },
    ]);
  });
});

test("a block that repeats its last transaction has the same root, and is refused", async () => {
  const txs = [deposit(1), deposit(2)];
  const [honest, padded] = [mine(500, txs), mine(500, [...txs, txs[1]])].map(({ rawBlockHex }) => bytes(rawBlockHex));
  expect(padded.subarray(0, 80)).toEqual(honest.subarray(0, 80));
  await expect(checkedBlock(regtest, padded, 500)).rejects.toThrow("holds a transaction twice");
});

describe("an address", () => {
  test.each([
    ["1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "76a91462e907b15cbf27d5425399ebf6f0fb50ebb88f1888ac"],
    ["3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy", "a914b472a266d0bd89c13706a4132ccfb16f7c3b9fcb87"],
    ["BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4", "0014751e76e8199196d454941c45d1b3a323f1433bd6"],
    [
      "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0",
      "512079be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
    ],
  ])("%s has its script", async (address, script) => {
    expect((await scriptOf(mainnet, address)).toString("hex")).toBe(script);
  });

  test.each([
    ["of another network", { BITCOIN_NETWORK: "mainnet" }, "is not an address on Bitcoin's mainnet. Correct NBTC_DEP"],
    ["with a typing error", { NBTC_DEPOSIT_ADDRESSES: ADDRESS.replace("7dd", "7d9") }, "is not an address"],
    ["that is not set", { NBTC_DEPOSIT_ADDRESSES: " , " }, "nbtc needs addresses in NBTC_DEPOSIT_ADDRESSES."],
  ])("%s is a misconfiguration", async (_, settings, message) => {
    await expect(found([], settings)).rejects.toMatchObject({
      kind: "misconfigured",
      message: expect.stringContaining(message),
    });
  });
});

describe("nBTC", () => {
  test("counts only the first output that pays it, in a coin that is not priced as bitcoin", async () => {
    const tx = transaction([1, "51"], [7, SCRIPT], [8, "52"], [9, SCRIPT]);
    const { transfers } = await foundIn(tx, { NBTC_DEPOSIT_ADDRESSES: `raw(52), ${ADDRESS.toUpperCase()}` });
    expect(transfers).toMatchObject([{ amount: 7n, token: "test-btc", messageKey: `0x${tx.getId()}:1` }]);
  });

  test("takes the first valid OP_RETURN", async () => {
    const other = "11".repeat(32);
    const memos = [`6a2101${other}`, `6a20${other}`, `6a2200${other}00`, "6a", `6a2100${RECIPIENT}`, `6a2100${other}`];
    const { transfers } = await foundIn(transaction(...memos.map((memo) => [0, memo]), [5, SCRIPT]));
    expect(transfers).toMatchObject([{ to: `0x${RECIPIENT}` }]);
  });

  test.each([
    [undefined, [{ to: undefined }], []],
    ["0xAB", [{ to: `0x${"0".repeat(62)}ab` }], []],
    ["someone", [], [{ error: "NBTC_FALLBACK_ADDRESS is not a Sui address" }]],
  ])("without a recipient, uses the fallback %s", async (NBTC_FALLBACK_ADDRESS, transfers, quarantined) => {
    expect(await foundIn(transaction([5, SCRIPT]), { NBTC_FALLBACK_ADDRESS })).toMatchObject({
      transfers,
      quarantined,
    });
  });
});
