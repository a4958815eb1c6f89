import { createHash } from "node:crypto";
import { describe, expect, test } from "@jest/globals";
import { AbiCoder } from "ethers/abi";
import ibc from "../../adapters/ibc.js";
import { localDenom } from "../../src/kit/families/ibc.js";
import { encodeCall } from "../../src/kit/index.js";
import { factsOf } from "../../src/prices/chain-tokens.js";
import { address, eventOf, transfersOf, word } from "../adapters/support.js";
import { findIn, Node, readAll, sourceOf } from "./node.js";
import { comet, cosmosEvent as event } from "./services.js";

// Events as current ibc-go emits them, of which there is no recording. The chain is Osmosis.

const USDC = "ibc/498A0751C798A0D9A389AA3691123DADA57DAA4FE165D5C75894505B876BA6E4";

const hexOf = (json) => Buffer.from(JSON.stringify(json)).toString("hex");
const route = (from, to, port = "transfer") => ({
  packet_src_port: port,
  packet_src_channel: `channel-${from}`,
  packet_dst_port: "transfer",
  packet_dst_channel: `channel-${to}`,
  packet_sequence: "9",
  packet_timeout_height: "0-0",
  packet_timeout_timestamp: "17",
});
const data = (denom, more = {}) => ({
  packet_data_hex: hexOf({ denom, amount: "5", sender: "alice", receiver: "bob", ...more }),
});
const sent = (denom = "transfer/channel-750/uusdc", more = {}) =>
  event("send_packet", { ...route(750, 1), ...data(denom, more) });
const written = (denom, ack = { result: "AQ==" }) =>
  event("write_acknowledgement", { ...route(1, 750), ...data(denom), packet_ack_hex: hexOf(ack) });
const legsIn = async (...events) => (await findIn(comet, ibc, [{ code: 0, events }])).transfers;

test("USDC from Noble is paid as the voucher that Osmosis knows, and has USDC's price", async () => {
  expect(await legsIn(written("uusdc"))).toMatchObject([
    { isDeposit: false, token: USDC, to: "bob", farChain: "noble" },
  ]);
  expect(factsOf("osmosis", USDC)).toEqual({ priceKey: "coingecko:usd-coin", decimals: 6 });
});

test("a denom called uusdc from another channel has no price", async () => {
  const [{ token, farChain }] = await legsIn(
    event("write_acknowledgement", { ...route(1, 999_999), ...data("uusdc"), packet_ack: '{"result":"AQ=="}' }),
  );
  expect([factsOf("osmosis", token), farChain]).toEqual([undefined, undefined]);
});

test("a token that comes home, or has slashes in its name, is no voucher", async () => {
  const legs = await legsIn(written("transfer/channel-1/uosmo"), sent("factory/osmo1abc/token"), sent("gamm/pool/1"));
  expect(legs.map(({ token }) => token).sort()).toEqual(["factory/osmo1abc/token", "gamm/pool/1", "uosmo"]);
});

test("the fee middleware's acknowledgement says whether the transfer succeeded", async () => {
  const wrapped = (underlying_app_success) => written("uusdc", { app_acknowledgement: "e30=", underlying_app_success });
  expect(await legsIn(wrapped(true), wrapped(false))).toHaveLength(1);
});

test("a timeout refunds the sender under the deposit's key", async () => {
  const refund_tokens = JSON.stringify({
    denom: { base: "uusdc", trace: [{ port_id: "transfer", channel_id: "channel-750" }] },
    amount: "5",
  });
  const [deposit] = await legsIn(sent());
  const other = event("timeout_packet", route(0, 141));
  expect(
    await legsIn(other, event("timeout_packet", route(750, 1)), event("timeout", { receiver: "alice", refund_tokens })),
  ).toMatchObject([
    { isDeposit: false, token: USDC, amount: 5n, to: "alice", farChain: "noble", messageKey: deposit.messageKey },
  ]);
});

test("a failed transaction and a contract's own port send nothing", async () => {
  const forged = event("send_packet", { ...route(750, 1, "wasm.osmo1abc"), ...data("uosmo") });
  expect((await findIn(comet, ibc, [{ code: 5, events: [sent()] }, { events: [forged] }])).transfers).toEqual([]);
});

test("what a block's own modules send goes under the block's hash", async () => {
  expect((await findIn(comet, ibc, [{ isBlocks: true, events: [sent()] }])).transfers).toMatchObject([
    { txHash: "B10C" },
  ]);
});

test("a packet that cannot be read is quarantined alone, and a very long receiver is kept in part", async () => {
  const events = [sent("uosmo", { amount: "-1" }), sent("uosmo", { receiver: "x".repeat(2000) })];
  const { transfers, quarantined } = await findIn(comet, ibc, [{ events }]);
  expect(transfers).toMatchObject([{ to: "x".repeat(256) }]);
  expect(quarantined).toMatchObject([{ error: "the packet is not an ICS-20 transfer", raw: { type: "send_packet" } }]);
});

const field = (number, value) => {
  const bytes = Buffer.from(value);
  const length = bytes.length < 128 ? [bytes.length] : [128 | (bytes.length % 128), bytes.length >> 7];
  return Buffer.concat([Buffer.of(8 * number + 2, ...length), bytes]);
};
const message = (...values) => Buffer.concat(values.map((value, i) => field(i + 1, value)));

test.each([
  ["application/json", Buffer.from(data("uatom").packet_data_hex, "hex")],
  ["application/x-protobuf", message("uatom", "5", "alice", "bob")],
  [
    "application/x-solidity-abi",
    Buffer.from(
      AbiCoder.defaultAbiCoder()
        .encode(["(string,string,string,uint256,string)"], [["uatom", "alice", "bob", 5, ""]])
        .slice(2),
      "hex",
    ),
  ],
])("an IBC v2 packet in %s joins its legs by client", async (encoding, value) => {
  const packet = Buffer.concat([
    Buffer.of(8, 200, 1),
    field(5, message("transfer", "transfer", "ics20-1", encoding, value)),
  ]);
  const attributes = {
    packet_source_client: "08-wasm-1",
    packet_dest_client: "client-2",
    packet_sequence: "200",
    packet_timeout_timestamp: "17",
    encoded_packet_hex: packet.toString("hex"),
  };
  const answered = (ack) =>
    event("write_acknowledgement", { ...attributes, encoded_acknowledgement_hex: message(ack).toString("hex") });
  const failure = createHash("sha256").update("UNIVERSAL_ERROR_ACKNOWLEDGEMENT").digest();
  const leg = { amount: 5n, from: "alice", to: "bob", messageKey: "08-wasm-1/client-2/200/17" };
  expect(
    await legsIn(event("send_packet", attributes), answered('{"result":"AQ=="}'), answered(failure)),
  ).toMatchObject([
    { ...leg, isDeposit: true, token: "uatom" },
    { ...leg, isDeposit: false, token: expect.stringMatching("^ibc/") },
  ]);
});

test("results that a node lacks are late at its head, and gone further down", async () => {
  const source = sourceOf(await Node.start(comet, [], { head: 1000, state: { lacksResults: true } }));
  const kindAt = (height) => readAll(source, ibc, { from: height, to: height }).catch(({ kind }) => kind);
  expect(await Promise.all([kindAt(1000), kindAt(500)])).toEqual(["not-there-yet", "history-gone"]);
});

describe("on Ethereum", () => {
  const [ROUTER, USER, ATOM] = ["0x3af134307d5ee90faa2ba9cdba14ba66414cf1a7", address("a1"), address("c1")];
  const WETH = "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2";
  const FAILURE = "0x4774d4a575993f963b1c06573736617a457abef8589178db8d10c94b4ab511ab";
  const [OUT, IN] = [
    { sourceClient: "cosmoshub-0", destClient: "08-wasm-1369", parties: [USER, "cosmos1bob"] },
    { sourceClient: "08-wasm-1369", destClient: "cosmoshub-0", parties: ["cosmos1bob", USER] },
  ];
  function logOf(name, { parties, ...clients }, denom, more = {}, port = "transfer") {
    const types = ["(string,string,string,uint256,string)"];
    const value = AbiCoder.defaultAbiCoder().encode(types, [[denom, ...parties, 5, ""]]);
    const payloads = [{ sourcePort: port, destPort: port, value }];
    const packet = { ...clients, sequence: 9, timeoutTimestamp: 17, payloads };
    return eventOf(ibc, "ethereum", ROUTER, name, { packet, ...more });
  }
  const asksForAtom = encodeCall("function ibcERC20Contract(string)", ["transfer/cosmoshub-0/uatom"]);
  const call = (_, data) => (data === asksForAtom ? word(ATOM) : undefined);
  const read = (...logs) => transfersOf(ibc, "ethereum", logs, { call });
  const succeeded = { acknowledgements: ["0x01"] };

  test("a packet has the key that the Hub gives it, and its voucher there has a price", async () => {
    const messageKey = "cosmoshub-0/08-wasm-1369/9/17";
    expect(await read(logOf("SendPacket", OUT, WETH))).toMatchObject([
      { isDeposit: true, token: WETH, amount: 5n, from: USER, to: "cosmos1bob", farChain: "cosmos_hub", messageKey },
    ]);
    const voucher = localDenom(`transfer/08-wasm-1369/${WETH}`);
    expect(voucher).toBe("ibc/C0B53D3D23827AE38058BED0BDCD554229278AF530A8D265FCF6DFF7C4B2ADFF");
    expect(factsOf("cosmos_hub", voucher)).toEqual({ priceKey: "coingecko:weth", decimals: 18 });
  });

  test("a token that comes home is itself, and a Cosmos denom is the contract that stands for it", async () => {
    const arriving = (denom) => logOf("WriteAcknowledgement", IN, denom, succeeded);
    expect(await read(arriving(`transfer/08-wasm-1369/${WETH}`), arriving("uatom"))).toMatchObject([
      { isDeposit: false, token: WETH, to: USER, farChain: "cosmos_hub" },
      { isDeposit: false, token: ATOM, to: USER },
    ]);
  });

  test("a timeout and an error refund the sender", async () => {
    const failed = logOf("AckPacket", OUT, "transfer/cosmoshub-0/uatom", { acknowledgement: FAILURE });
    expect(await read(logOf("TimeoutPacket", OUT, WETH), failed)).toMatchObject([
      { isDeposit: false, token: WETH, to: USER, messageKey: "cosmoshub-0/08-wasm-1369/9/17" },
      { isDeposit: false, token: ATOM, to: USER },
    ]);
  });

  test("a failed arrival, a successful acknowledgement and another port move nothing", async () => {
    expect(
      await read(
        logOf("WriteAcknowledgement", IN, "uatom", { acknowledgements: [FAILURE] }),
        logOf("AckPacket", OUT, WETH, { acknowledgement: "0x01" }),
        logOf("SendPacket", OUT, WETH, {}, "gmpport"),
      ),
    ).toEqual([]);
  });
});
