import { describe, expect, test } from "@jest/globals";
import { Block } from "bitcoinjs-lib";
import { firstPosition } from "../../src/ingest/bounds.js";
import { eventually } from "../support/waiting.js";
import { install, RELAYER_TOKEN } from "./installation.js";
import {
  deposit,
  earlyMainnet,
  extend,
  hashOf,
  mine,
  RECIPIENT,
  recorded,
  recordedTest,
  rootFrom,
  SATOSHI,
  START,
  transaction,
} from "./support.js";

const MAINNET = { BITCOIN_NETWORK: "mainnet", NBTC_DEPOSIT_ADDRESSES: SATOSHI.descriptor };

describe("a push", () => {
  const base = extend(500, [], [], [], []);
  const next = mine(base[3], [deposit(0x1234)]);
  const spoiled = (change) => [{ height: 504, rawBlockHex: change(next.rawBlockHex) }];
  const ADMIN_TOKEN = "admin-token-0123456789";
  const installed = install({ ADMIN_TOKEN }).then(async (api) => (await api.push(...base), api));

  test.each([
    ["a changed amount", spoiled((hex) => hex.replace("3412000000", "3413000000")), 400, "merkle root"],
    ["a block that is cut off", spoiled((hex) => hex.slice(0, -2)), 400, "cut off"],
    ["a byte too many", spoiled((hex) => `${hex}00`), 400, "belong to no transaction"],
    ["a header alone", spoiled((hex) => hex.slice(0, 160)), 400, "coinbase"],
    ["half a byte", spoiled((hex) => `${hex}0`), 400, "not hex"],
    ["no work", spoiled((hex) => hex.replace("ffff7f20", "ffff001d")), 400, "proof of work"],
    ["a wrong height", [{ ...next, height: 505 }], 400, "another height"],
    ["a good block and then a bad one", [next, { height: 505, rawBlockHex: "00" }], 400, "shorter than a header"],
    ["blocks that do not link", [next, mine(505)], 400, "not a child of block 504"],
    ["a height twice", [next, next], 400, "unbroken run"],
    ["no blocks", [], 400, "at least one"],
    ["too many blocks", Array(2017).fill(0), 400, "at most 2016"],
    ["an object", next, 400, "must be a list"],
    ["a block with no bytes", [{ height: 504 }], 400, "{height, rawBlockHex}"],
    ["a gap above", [mine(next)], 409, "500-503"],
    ["a gap below", [mine(498)], 409, "500-503"],
    ["an unknown parent", [mine(504)], 409, "not a child of the kept block 503"],
    ["an older block that is no ancestor", [mine(499)], 409, "not the parent"],
    ["a weaker fork of a final block", [mine(base[0], [deposit(1)])], 409, "less work"],
  ])("with %s is refused, and nothing is kept", async (_, blocks, status, words) => {
    const api = await installed;
    expect(await api.relay("PUT", blocks)).toMatchObject({ status, body: { message: expect.stringContaining(words) } });
    expect((await api.relay("GET")).body).toEqual({
      network: "regtest",
      height: 503,
      firstHeight: 500,
      recent: base.map((block) => ({ height: block.height, hash: hashOf(block) })).reverse(),
    });
  });

  test("may repeat old blocks, in any order and spelling", async () => {
    const again = [base[2], { height: "501", rawBlockHex: `0x${base[1].rawBlockHex.toUpperCase()}\r\n` }];
    expect(await (await installed).push(...again)).toEqual({ status: 200, body: { height: 503, replaced: 0 } });
  });

  test("needs the relayer's token or the operator's, and the relayer's opens nothing else", async () => {
    const api = await installed;
    const pause = api.ask(
      "/v1/streams/pause",
      "POST",
      { bridge: "nbtc" },
      { authorization: `Bearer ${RELAYER_TOKEN}` },
    );
    const replies = [
      api.relay("PUT", base, "wrong"),
      api.relay("GET", undefined, ""),
      api.relay("PUT", base, ADMIN_TOKEN),
    ];
    expect((await Promise.all([...replies, pause])).map(({ status }) => status)).toEqual([401, 401, 200, 401]);
  });

  test("gives times a block, and says so where a time is before all that was pushed", async () => {
    const source = (await installed).services.sources.of("bitcoin");
    expect(await firstPosition(source, { time: START + 600 * 501 + 1 })).toBe(502);
    await expect(firstPosition(source, { time: START })).rejects.toThrow("block 499 is not among the pushed blocks");
  });

  test("is refused where blocks are pulled", async () => {
    const api = await install({ BITCOIN_RPC: "http://127.0.0.1:9" });
    expect(await api.push(next)).toMatchObject({
      status: 409,
      body: { message: expect.stringContaining("BITCOIN_RPC") },
    });
  });

  test("takes a block of nearly 4 MB", async () => {
    const api = await install();
    const block = mine(500, [deposit(5), transaction([0, `6a${"00".repeat(3_990_000)}`])]);
    expect((await api.push(block)).status).toBe(200);
    await api.follow(500);
    expect(await api.rows()).toEqual(["5 confirming"]);
  });
});

test("a deposit is confirmed, reorged, mined again and finalized, and a minter hears of it once", async () => {
  const api = await install();
  const [tx, other] = [deposit(70_000), deposit(80_000)];
  const path = `/v1/bitcoin/deposits/${tx.getId()}`;
  const shown = (...wanted) =>
    eventually(async () => {
      const { data } = await api.get(path);
      expect(data.map(({ status, confirmations }) => `${status} ${confirmations}`)).toEqual(wanted);
    });

  const [root, ...orphans] = extend(500, [], [tx], []);
  await api.push(root, ...orphans);
  await api.follow(500);
  await shown("confirming 2");

  const fork = extend(root, [other], [transaction([1, "51"]), tx], [], []);
  expect((await api.push(fork[0])).body).toEqual({ height: 501, replaced: 2 });
  await shown("confirming 0");
  expect((await api.ask(`${path}/proof`)).status).toBe(409);

  await api.push(...fork.slice(1, 3));
  await api.follow();
  await shown("confirming 2", "reorged 0");
  await api.push(fork[3]);
  await api.follow();
  await shown("finalized 3", "reorged 0");

  const proof = await api.get(`${path}/proof`);
  expect(proof).toMatchObject({
    status: "finalized",
    confirmations: 3,
    height: 502,
    blockHash: hashOf(fork[1]),
    index: 2,
  });
  expect(proof.header).toBe(fork[1].rawBlockHex.slice(0, 160));
  expect(Buffer.from(proof.header.slice(72, 136), "hex").reverse().toString("hex")).toBe(rootFrom(proof));

  const events = await api.sql`select type, data from bridges.outbox where data->>'amount' = '70000' order by id`;
  expect(events.map(({ type, data }) => `${type} ${data.block}`)).toEqual([
    "transfer.created 501",
    "transfer.reorged 501",
    "transfer.created 502",
    "transfer.finalized 502",
  ]);
  expect(events[3].data).toMatchObject({ to: `0x${RECIPIENT}`, messageKey: `0x${tx.getId()}:0`, usd: null });
});

test("a final block falls only to as much work, even after the chain was shortened", async () => {
  const api = await install();
  const chain = extend(500, [], [deposit(1)], [], []);
  await api.push(...chain);
  await api.follow(500);
  expect((await api.push(mine(chain[1], [deposit(2)]))).body).toEqual({ height: 502, replaced: 2 });
  const fork = extend(chain[0], [], [], [], []);
  expect((await api.push(fork[0])).status).toBe(409);
  expect((await api.push(...fork)).status).toBe(200);
  await api.follow();
  expect(await api.rows()).toEqual(["1 reorged"]);
  expect(await api.sql`select kind from bridges.incidents`).toEqual([{ kind: "deep-reorg" }]);
});

test("old blocks go once they are settled, proofs stay, and a new push brings the blocks back", async () => {
  const api = await install();
  const tx = deposit(9);
  const chain = extend(500, [], [tx], [], [], [], [], [], []);
  const whole = async () =>
    (await api.sql`select height from bridges.bitcoin_blocks where raw is not null order by 1`).map(
      (row) => row.height,
    );
  await api.push(...chain.slice(0, 4));
  await api.follow(500);
  await api.push(...chain.slice(4, 7));
  await api.sql`update bridges.bitcoin_blocks set received_at = now() - interval '7 days 1 minute'`;
  await api.push(chain[7]);
  expect(await whole()).toEqual([502, 503, 504, 505, 506, 507]);

  const proof = await api.proofOf(`0x${tx.getId().toUpperCase()}`);
  expect(rootFrom(proof)).toBe(proof.merkleRoot);
  const reader = await api.services.readers.of(api.services.registry.bridge("nbtc"), "bitcoin");
  await expect(reader.read({ from: 501, to: 502 }, {})).rejects.toMatchObject({ kind: "history-gone" });
  await api.push(chain[1]);
  expect((await reader.read({ from: 501, to: 502 }, {})).transfers).toMatchObject([{ amount: 9n }]);
});

recordedTest("mainnet's first blocks are pushed newest part first, and read in order", async () => {
  const api = await install(MAINNET);
  const blocks = earlyMainnet();
  await api.push(...blocks.slice(200));
  await expect(api.follow(1)).rejects.toThrow("block 1 is not among the pushed blocks");
  expect((await api.push(...blocks.slice(1, 200))).body).toEqual({ height: 255, replaced: 0 });
  await api.follow();
  const rows = await api.sql`select block_number::int, amount::float8 from bridges.transfers order by 1`;
  expect(rows.map(Object.values)).toEqual(SATOSHI.payments);
});

recordedTest("a full mainnet block is pushed, and its last transaction proved", async () => {
  const raw = recorded("mainnet-702861.bin");
  const last = Block.fromBuffer(raw).transactions.at(-1);
  const NBTC_DEPOSIT_ADDRESSES = `raw(${Buffer.from(last.outs[0].script).toString("hex")})`;
  const api = await install({ ...MAINNET, NBTC_DEPOSIT_ADDRESSES });
  expect((await api.push({ height: 702_861, rawBlockHex: raw.toString("hex") })).status).toBe(200);
  await api.follow();
  const proof = await api.proofOf(last.getId());
  expect([proof.index, proof.confirmations, rootFrom(proof)]).toEqual([2499, 1, proof.merkleRoot]);
  expect((await api.push(mine(702_862))).body.message).toContain("easier target than mainnet allows");
});
