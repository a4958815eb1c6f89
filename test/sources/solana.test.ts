import { createHash } from "node:crypto";
import { expect, test } from "@jest/globals";
import { base58 } from "@scure/base";
import { id } from "ethers/hash";
import { encodeBase58 } from "ethers/utils";
import { NATIVE } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { address, word } from "../adapters/support.js";
import { findIn, Node, readAll, sourceOf } from "./node.js";
import { solana } from "./services.js";

// Transactions encoded from each program's source or IDL, of which there is no recording.

const registry = await loadRegistry();
const keyOf = (byte) => base58.encode(Buffer.alloc(32, byte));
const [USER, VAULT, MINT, USERS_TOKENS, VAULTS_TOKENS, OTHER] = [201, 202, 203, 204, 205, 206].map(keyOf);
const [FAR_USER, ID] = [address("a1"), word(77)];
const TOKEN_PROGRAM = "TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA";
const CCTP = "CCTPiPYPc6AsJuwueEnWgSgucamXDZwBd53dQ11YiKX3";
const WORMHOLE = "wormDTUJ6AWPNvk59vGQbDvGJmqbDTdgWgAqcLBCgUb";

const hex = (text) => Buffer.from(text.slice(2), "hex");
const big = (value) => hex(word(value));
const uint = (size) => (value) => big(value).reverse().subarray(0, size);
const [u8, u16, u32, u64] = [1, 2, 4, 8].map(uint);
const key = (text) => base58.decode(text);
const vec = (...parts) => Buffer.concat([u32(Buffer.concat(parts).length), ...parts]);
const sighash = (text) => createHash("sha256").update(text).digest().subarray(0, 8);

const step = (program, data, more = {}) => ({
  program,
  data: Buffer.concat(data),
  accounts: [],
  inner: [],
  logs: [],
  ...more,
});
const call = (program, name, fields, more) => step(program, [sighash(`global:${name}`), ...fields], more);
const emitted = (program, name, ...fields) =>
  step(program, [hex("0xe445a52e51cb9a1d"), sighash(`event:${name}`), ...fields]);
const logOf = (name, ...fields) =>
  `Program data: ${Buffer.concat([sighash(`event:${name}`), ...fields]).toString("base64")}`;
const tokens = (tag, amount, ...accounts) => step(TOKEN_PROGRAM, [u8(tag), u64(amount)], { accounts });
const paidIn = (amount) => tokens(3, amount, USERS_TOKENS, VAULTS_TOKENS);
const paidOut = (amount) => tokens(3, amount, VAULTS_TOKENS, USERS_TOKENS);
const burned = (amount) => tokens(8, amount, USERS_TOKENS, MINT);
const lamports = (amount) =>
  step("11111111111111111111111111111111", [u32(2), u64(amount)], { accounts: [USER, VAULT] });

function transaction(steps, meta = {}) {
  const accountKeys = [USER, VAULT, USERS_TOKENS, VAULTS_TOKENS];
  const indexOf = (name) => (accountKeys.includes(name) ? accountKeys.indexOf(name) : accountKeys.push(name) - 1);
  const compile = ({ program, accounts, data, inner }, stackHeight = 1) => [
    { programIdIndex: indexOf(program), accounts: accounts.map(indexOf), data: encodeBase58(data), stackHeight },
    ...inner.flatMap((each) => compile(each, stackHeight + 1)),
  ];
  const linesOf = ({ program, logs, inner }) => [
    `Program ${program} invoke [1]`,
    ...inner.flatMap(linesOf),
    ...logs,
    `Program ${program} success`,
  ];
  const trees = steps.map((each) => compile(each));
  return {
    transaction: { message: { accountKeys, instructions: trees.map(([outer]) => outer) } },
    meta: {
      err: null,
      innerInstructions: trees.map(([, ...instructions], index) => ({ index, instructions })),
      logMessages: steps.flatMap(linesOf),
      preBalances: [],
      postBalances: [],
      preTokenBalances: [USER, VAULT].map((owner, i) => ({ accountIndex: 2 + i, mint: MINT, owner })),
      ...meta,
    },
  };
}

const read = (name, steps, { meta, state } = {}) =>
  findIn(solana, registry.bridge(name), [transaction(steps, meta)], state);
const deposit = { isDeposit: true, from: USER, to: FAR_USER, token: MINT, amount: 50n };
const withdrawal = { isDeposit: false, to: USER, token: MINT, amount: 50n };

const burnEvent = emitted(
  CCTP,
  "DepositForBurn",
  u64(9),
  key(MINT),
  u64(50),
  key(USER),
  big(FAR_USER),
  u32(6),
  big(0),
  big(0),
);
const cctpBurn = call(CCTP, "deposit_for_burn", [], { inner: [burned(50), burnEvent] });
const cctpMint = (messenger, transmitter, ...middle) =>
  call(transmitter, "receive_message", [], {
    inner: [
      step(messenger, [], {
        inner: [paidOut(50), emitted(messenger, "MintAndWithdraw", key(USERS_TOKENS), u64(50), key(MINT))],
      }),
      emitted(
        transmitter,
        "MessageReceived",
        key(OTHER),
        u32(6),
        ...middle,
        vec(u32(0), big(1), big(2), big(50), big(FAR_USER), big(3), big(0), big(0)),
      ),
    ],
  });
const CCTP_V2 = "CCTPV2vPZJS2u2BBsUoscuikbYjnpFmbFsvVuJdgUMQe";
const BASE_SELECTOR = 15971525489660198786n;
const ccipSend = call(
  "Ccip842gzYHhvdDkSyi2YVCoAWPbYJoApMFzSxQroE9C",
  "ccip_send",
  [u64(BASE_SELECTOR), vec(big(FAR_USER)), vec(u8(1)), u32(1), key(MINT), u64(50)],
  {
    accounts: [OTHER, OTHER, OTHER, USER],
    logs: [logOf("CCIPMessageSent", u64(BASE_SELECTOR), u64(3), hex(ID))],
  },
);
const interportFee = step(OTHER, [], { accounts: ["J84sWWdRQBUVfeMBDEyQty2qdSXVL1rm4YQPrc4gwEUt"] });
const ACROSS = "DLv3NggMiSaef97YCkew5xKUHDh13tVGZ7tydt3ZeAru";
const ALLBRIDGE = "BrdgN2RPzEMWF96ZbnnJaUtQDQx7VRXYaHHbYCBvceWB";
const offer = (chain, token, amount) => Buffer.concat([big(chain), vec(token), big(amount)]);
const oft = (name, ...inner) =>
  step(OTHER, [], { inner: [call("76y77prsiCMvXMjuoZ5VRrhG5qYBrUMYTE5WgHqgjEn6", name, []), ...inner] });
const oftSent = emitted(OTHER, "OFTSent", hex(ID), u32(30184), key(USERS_TOKENS), u64(50), u64(48));
const wormholeSend = (tag, ...amounts) =>
  step(WORMHOLE, [u8(tag), u32(1), ...amounts, big(FAR_USER), u16(30)], {
    inner: [
      lamports(100),
      burned(50),
      step("worm2ZoG2kUd4vFXhvjh93UUH596ayRfgQ2MgjNMTth", [], { logs: ["Program log: Sequence: 9"] }),
    ],
  });

// prettier-ignore
test.each([
  ["across", "a deposit", [step(ACROSS, [], { inner: [emitted(ACROSS, "FundsDeposited", key(MINT), big(1), u64(50), big(49), u64(8453), big(9), u32(1), u32(2), u32(3), key(USER), big(FAR_USER))] })],
    { ...deposit, farChain: "base", messageKey: "solana:9" }],
  ["across", "a fill", [step(ACROSS, [], { inner: [emitted(ACROSS, "FilledRelay", big(1), key(MINT), big(52), u64(51), u64(1), u64(8453), big(9), u32(1), u32(2), key(OTHER), key(OTHER), big(FAR_USER), key(OTHER), big(0), key(USER), big(0), u64(50), u8(0))] })],
    { ...withdrawal, from: FAR_USER, farChain: "base", messageKey: "base:9" }],
  ["allbridge-core", "a deposit", [call(ALLBRIDGE, "swap_and_bridge", [big(9), big(FAR_USER), u8(9)], { inner: [lamports(100), paidIn(50)] })],
    { ...deposit, farChain: "base", messageKey: "9" }],
  ["allbridge-core", "a payout", [call(ALLBRIDGE, "receive_and_swap_wormhole", [big(9), u64(49), key(USER), u8(9)], { inner: [paidOut(50)] })],
    { ...withdrawal, farChain: "base", messageKey: "9" }],
  ["ccip", "a send", [ccipSend], { ...deposit, farChain: "base", messageKey: ID }],
  ["ccip", "an execution", [call("offqSMQWgQud6WJz694LRzkeN5kMYpCHTpXQr3Rkcjm", "execute", [], {
    inner: [call(OTHER, "release_or_mint_tokens", [vec(hex(FAR_USER)), u64(BASE_SELECTOR), key(USER), big(0), key(MINT)], { inner: [paidOut(50)] })],
    logs: [logOf("ExecutionStateChanged", u64(BASE_SELECTOR), u64(3), hex(ID))] })],
    { ...withdrawal, from: FAR_USER, farChain: "base", messageKey: ID }],
  ["circle", "a burn, and not its replacement", [cctpBurn, call(CCTP, "replace_deposit_for_burn", [], { inner: [burnEvent] })],
    { ...deposit, farChain: "base", messageKey: "solana:9" }],
  ["circle", "a mint", [cctpMint(CCTP, OTHER, u64(9), big(0))], { ...withdrawal, from: FAR_USER, farChain: "base", messageKey: "base:9" }],
  ["circle", "a V2 burn", [step(CCTP_V2, [], { inner: [emitted(CCTP_V2, "DepositForBurn", key(MINT), u64(50), key(USER), big(FAR_USER), u32(6), big(0), big(0), u64(3), u32(1000), vec())] })],
    { ...deposit, farChain: "base", messageKey: id(`solana,base,0x${Buffer.from(key(USER)).toString("hex")},${FAR_USER},50,3,0x`) }],
  ["circle", "a V2 mint", [cctpMint(CCTP_V2, OTHER, big(9), big(0), u32(2000))], { ...withdrawal, from: FAR_USER, farChain: "base", messageKey: id(`base,solana,${FAR_USER},0x${"2".padStart(40, "0")},50,3,0x`) }],
  ["debridgedln", "an order", [call("src5qyZHqTqecJV4aY6Cb6zDZLMDzrDKKezs22MPHr4", "create_order_with_nonce", [u64(50), offer(8453, big(1), 49), vec(hex(FAR_USER))], {
    accounts: [USER, OTHER, MINT], logs: [logOf("CreatedOrder", u64(1)), logOf("CreatedOrderId", hex(ID))] })],
    { ...deposit, farChain: "base", messageKey: ID }],
  ["debridgedln", "a fill in SOL", [call("dst5MGcFPoBeREFAA5E3tU5ij8m5uVYwkzkSAbsLbNo", "fulfill_order",
    [u64(1), vec(hex(FAR_USER)), offer(8453, hex(FAR_USER), 51), offer(7565164, big(0), 50), vec(key(USER)), vec(hex(FAR_USER)), vec(key(USER)), u8(1), vec(key(OTHER)), u8(0), u8(1), big(5), hex(ID)])],
    { ...withdrawal, token: NATIVE, from: FAR_USER, farChain: "base", messageKey: ID }],
  ["garden", "a swap of SOL", [call("2bag6xpshpvPe7SJ9nSDLHpxqhEAoHPGpEkjNSv7gxoF", "initiate", [], { inner: [lamports(50)] })],
    { ...deposit, token: NATIVE, to: VAULT, farChain: "bitcoin" }],
  ["garden", "a redemption of tokens", [call("gdnvdMCHJgnidtU7SL8RkRshHPvDJU1pdfZEpoLvqdU", "redeem", [], { inner: [paidOut(50)] })], withdrawal],
  ["interport", "a burn beside its fee", [interportFee, cctpBurn], deposit],
  ["interport", "a send beside its fee", [interportFee, ccipSend], deposit],
  ["layerzero", "a send with a fee, and not one that moved nothing", [oft("send", paidIn(2), burned(48), oftSent), oft("send", oftSent)],
    { ...deposit, to: OTHER, farChain: "base", messageKey: ID }],
  ["layerzero", "a receipt", [oft("clear", tokens(7, 50, MINT, USERS_TOKENS), emitted(OTHER, "OFTReceived", hex(ID), u32(30184), key(USER), u64(50)))],
    { ...withdrawal, farChain: "base", messageKey: ID }],
  ["wormhole", "a transfer", [wormholeSend(4, u64(50), u64(0))], { ...deposit, farChain: "base", messageKey: "1/9" }],
  ["wormhole", "a transfer with a payload", [wormholeSend(11, u64(50))], { ...deposit, farChain: "base", messageKey: "1/9" }],
])("%s reads %s", async (name, _, steps, transfer) => {
  expect(await read(name, steps)).toMatchObject({ transfers: [transfer], quarantined: [] });
});

test.each([
  ["a fee that did not move", [oft("send", burned(48), oftSent)], { token: MINT, amount: 48n }],
  ["tokens that came back", [oft("send", paidIn(50), oftSent), paidOut(50)], { token: OTHER }],
  ["one move for two messages", [oft("send", oft("send").inner[0], burned(50), oftSent)], { token: MINT, amount: 50n }],
])("layerzero does not price %s", async (_, steps, transfer) => {
  expect((await read("layerzero", steps)).transfers).toMatchObject([transfer]);
});

test("interport leaves others' burns alone", async () => {
  expect((await read("interport", [cctpBurn])).transfers).toEqual([]);
});

test("a Wormhole redemption takes its key from the posted message, and leaves out the relayer's fee", async () => {
  const state = { [OTHER]: Buffer.concat([Buffer.alloc(49), u64(9), u16(30)]) };
  const redeem = step(WORMHOLE, [u8(2)], { accounts: [USER, VAULT, OTHER], inner: [paidOut(50), paidOut(1)] });
  expect((await read("wormhole", [redeem], { state })).transfers).toMatchObject([
    { ...withdrawal, farChain: "base", messageKey: "30/9" },
  ]);
});

test("a log that was cut short costs the key, and not the transfer", async () => {
  const { transfers } = await read("ccip", [ccipSend], { meta: { logMessages: ["Log truncated"] } });
  expect(transfers).toMatchObject([{ ...deposit, messageKey: undefined }]);
});

test("balances beyond 2^53 lamports stay exact", async () => {
  const redeem = call("2bag6xpshpvPe7SJ9nSDLHpxqhEAoHPGpEkjNSv7gxoF", "redeem", [], { accounts: [VAULT, USER] });
  const meta = { preBalances: [2n ** 60n, 1051], postBalances: [2n ** 60n + 51n, 0] };
  expect((await read("garden", [redeem], { meta })).transfers).toMatchObject([
    { ...withdrawal, token: NATIVE, amount: 51n },
  ]);
});

test("a token account that is opened and closed in one transaction has its mint and its owner", async () => {
  const opened = step(TOKEN_PROGRAM, [u8(18), key(USER)], { accounts: [USERS_TOKENS, MINT] });
  const { transfers } = await read("wormhole", [opened, wormholeSend(4, u64(50), u64(0))], {
    meta: { preTokenBalances: [] },
  });
  expect(transfers).toMatchObject([deposit]);
});

test("a transaction whose inner instructions were not recorded is quarantined", async () => {
  const { transfers, quarantined } = await read("circle", [cctpBurn], { meta: { innerInstructions: null } });
  expect([transfers, quarantined[0].error]).toEqual([
    [],
    "the node did not record this transaction's inner instructions",
  ]);
});

test("an old node that does not know the cursor is not taken for an empty range", async () => {
  const entries = [{ position: 100, txHash: solana.hashOf(0), payload: transaction([cctpBurn]) }];
  const source = sourceOf(await Node.start(solana, entries, { state: { forgetsVotes: true } }));
  await expect(readAll(source, registry.bridge("circle"), { from: 90, to: 110 })).rejects.toMatchObject({
    kind: "not-there-yet",
  });
});

test("a mint states its decimals", async () => {
  const source = sourceOf(await Node.start(solana, [], { state: { [MINT]: Buffer.alloc(82).fill(8, 44, 45) } }));
  expect(await source.describe(MINT)).toEqual({ decimals: 8 });
});

test("rhino.fi's calls count what they moved, and not the lamports beside it", async () => {
  const asking = (name, ...inner) =>
    call("FCW1uBM3pZ7fQWvEL9sxTe4fNiH41bu9DWX4ErTZ6aMq", name, [u64(50), big(7)], { inner });
  const steps = [
    asking("deposit_with_id", paidIn(50)),
    asking("withdraw", paidOut(50), lamports(9)),
    asking("deposit"),
  ];
  expect(await findIn(solana, registry.bridge("rhinofi"), [transaction(steps)])).toMatchObject({
    transfers: [{ ...deposit, to: VAULT }, withdrawal],
    quarantined: [{ error: "the payment was not found" }],
  });
});

test("Wanchain takes what is locked or burned, and pays what leaves its vault or is minted, but for fees", async () => {
  const [PROGRAM, OWN, FEES] = [
    "E3iKvJgGNycXrmsh2aryY25z29PpU4dvo4CBuXCKQiGB",
    "AKXdNCG4GcTQ1knC7kno9bggHuq8MG9CCb8yQd8Nx2vL",
    "CXxYYAtiUhdUagJNQ6UAB9gmHdxeujUPdn4iRg9HeuSz",
  ];
  const fee = (from) => ({ ...lamports(3), accounts: [from, FEES] });
  const recipient = vec(Buffer.from(`0x${"A1".repeat(20)}`));
  const steps = [
    call(PROGRAM, "user_lock", [big(1), u32(2), u64(50), recipient], { inner: [fee(USER), paidIn(50)] }),
    call(PROGRAM, "user_burn", [], { inner: [fee(USER), burned(51)] }),
    call(PROGRAM, "smg_release", [], { inner: [fee(OWN), paidOut(52)] }),
    call(PROGRAM, "smg_mint", [], { inner: [tokens(7, 53, MINT, USERS_TOKENS)] }),
  ];
  const preTokenBalances = [USER, OWN].map((owner, i) => ({ accountIndex: 2 + i, mint: MINT, owner }));
  const { transfers } = await findIn(solana, registry.bridge("wanbridge"), [transaction(steps, { preTokenBalances })]);
  expect(transfers.sort((a, b) => Number(a.amount - b.amount))).toMatchObject([
    deposit,
    { ...deposit, to: OWN, amount: 51n },
    { ...withdrawal, from: OWN, amount: 52n },
    { ...withdrawal, from: OWN, amount: 53n },
  ]);
});
