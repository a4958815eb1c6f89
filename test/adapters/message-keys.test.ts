import { expect, test } from "@jest/globals";
import { solidityPacked, toBeHex } from "ethers";
import { pair } from "../../src/ingest/pairing.js";
import { encodeCall, ERC20_TRANSFER } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { findIn } from "../sources/node.js";
import { comet } from "../sources/services.js";
import { address, encodeLog, eventOf, logWatchesOf, transfersOf, word } from "./support.js";

const registry = await loadRegistry();
const [USER, TOKEN] = ["a1", "c1"].map(address);
const WORMHOLE = {
  ethereum: "0x3ee18b2214aff97000d974cf647e7c347e8fa585",
  arbitrum: "0x0b2402144bb366a632d14b83f244d2e0e21bd39c",
};
const CIRCLE_MINTER = "0xc4922d64a24675e16e1586e3e3aa56c06fabe907";

const moved = (from, to) => () => encodeLog(TOKEN, ERC20_TRANSFER, { from, to, value: 9 });

/** An event of the bridge's first contract that has it with all of these arguments. */
const event = (name, args) => (bridge, chain) => {
  const fits = ({ rule: { abi } }) =>
    abi.includes(`event ${name}(`) && Object.keys(args).every((arg) => new RegExp(` ${arg}[,)]`).test(abi));
  return eventOf(bridge, chain, logWatchesOf(bridge, chain).find(fits).address, name, args);
};

const oft = (n) => [
  [event("OFTSent", { guid: word(n), dstEid: 30_110, amountSentLD: 9 })],
  [event("OFTReceived", { guid: word(n), srcEid: 30_101, amountReceivedLD: 9 })],
];
const v1Packet = (n) => solidityPacked(["uint64", "uint16", "address", "uint16"], [n, 101, TOKEN, 110]);
const v1Arrival = (nonce) => event("PacketReceived", { endpoint: 101, sender: TOKEN, nonce });
const order = {
  giveChainId: 1,
  takeChainId: 42_161,
  giveTokenAddress: TOKEN,
  takeTokenAddress: TOKEN,
  giveAmount: 9,
  takeAmount: 9,
  makerSrc: USER,
  receiverDst: USER,
};
const wormholeTransfer = solidityPacked(
  ["uint8", "bytes", "bytes32", "uint16", "uint256"],
  [1, new Uint8Array(66), word(USER), 23, 0],
);

/** The logs of both legs of transfer number `n`, from Ethereum to Arbitrum unless the name says "back"; then any lookups. */
const CASES = {
  across: (n) => [
    [event("FundsDeposited", { depositId: n, destinationChainId: 42_161, inputAmount: 9 })],
    [event("FilledRelay", { depositId: n, originChainId: 1, messageHash: word(0), execution: { outputAmount: 9 } })],
  ],
  "across V3": (n) => [
    [event("V3FundsDeposited", { depositId: n, destinationChainId: 42_161, inputAmount: 9 })],
    [event("FilledV3Relay", { depositId: n, originChainId: 1, execution: { outputAmount: 9 } })],
  ],
  "circle V1": (n) => [
    [
      moved(USER, CIRCLE_MINTER),
      event("DepositForBurn", { nonce: n, burnToken: TOKEN, amount: 9, destinationDomain: 3 }),
    ],
    [
      event("MintAndWithdraw", { amount: 9 }),
      event("MessageReceived", { nonce: n, sourceDomain: 0, messageBody: new Uint8Array(132) }),
    ],
  ],
  "celer pools": (n) => [
    [event("Send", { transferId: word(n), dstChainId: 42_161, amount: 9 })],
    [event("Relay", { transferId: word(99), srcTransferId: word(n), srcChainId: 1, amount: 9 })],
  ],
  "celer lock and mint": (n) => [
    [event("Deposited", { depositId: word(n), mintChainId: 42_161, amount: 9 })],
    [event("Mint", { mintId: word(99), refId: word(n), refChainId: 1, amount: 9 })],
  ],
  "celer burn and release, back": (n) => [
    [event("Burn", { burnId: word(n), toChainId: 1, amount: 9 })],
    [event("Withdrawn", { withdrawId: word(99), refId: word(n), refChainId: 42_161, amount: 9 })],
  ],
  wormhole: (n) => [
    [
      moved(USER, WORMHOLE.ethereum),
      event("LogMessagePublished", { sender: WORMHOLE.ethereum, sequence: n, payload: wormholeTransfer }),
    ],
    [event("TransferRedeemed", { emitterChainId: 2, sequence: n }), moved(WORMHOLE.arbitrum, USER)],
  ],
  "circle V2": (n) => {
    const messageBody = solidityPacked(
      ["bytes", "uint256[6]", "bytes"],
      [new Uint8Array(36), [USER, 9, TOKEN, 2, 1, 99], toBeHex(n)],
    );
    const terms = { mintRecipient: word(USER), amount: 9, depositor: TOKEN, maxFee: 2, hookData: toBeHex(n) };
    return [
      [event("DepositForBurn", { ...terms, destinationDomain: 3 })],
      [
        event("MintAndWithdraw", { amount: 8, feeCollected: 1 }),
        event("MessageReceived", { finalityThresholdExecuted: 1, messageBody }),
      ],
    ];
  },
  "stargate V1": (n) => [
    [event("Swap", { chainId: 110, amountSD: 9 }), event("Packet", { packet: v1Packet(n) })],
    [v1Arrival(n), event("CreditChainPath", { chainId: 101 }), event("SwapRemote", { amountSD: 9 })],
  ],
  "stargate STG": (n) => [
    [event("Packet", { packet: v1Packet(n) }), event("SendToChain", { chainId: 110, qty: 9 })],
    [v1Arrival(n), event("ReceiveFromChain", { chainId: 101, qty: 9 })],
  ],
  "stargate V2": oft,
  "stargate bus": (n) => {
    const passenger = solidityPacked(["uint16", "uint256", "uint64", "bool"], [1, USER, n, false]);
    const rode = "event BusRode(uint32 dstEid, uint72 ticketId, uint80 fare, bytes passenger)";
    const message = solidityPacked(["uint8", "uint256", "bytes"], [2, 0, passenger]);
    return [
      [
        () => encodeLog(TOKEN, rode, { passenger }),
        event("OFTSent", { dstEid: 30_110, amountSentLD: 9, amountReceivedLD: n }),
      ],
      [event("OFTReceived", { guid: word(99), srcEid: 30_101, toAddress: USER, amountReceivedLD: n * 10 ** 12 })],
      { tx: { input: encodeCall("function execute(bytes)", [message]) } },
    ];
  },
  usdt0: oft,
  debridgedln: (n) => [
    [event("CreatedOrder", { order, orderId: word(n) })],
    [event("FulfilledOrder", { order, orderId: word(n) })],
  ],
  "hop from Ethereum": (n) => {
    const terms = { recipient: USER, amount: 9, amountOutMin: 8, deadline: n, relayerFee: 1 };
    return [[event("TransferSentToL2", { ...terms, chainId: 42_161 })], [event("TransferFromL1Completed", terms)]];
  },
  "hop bonded, back": (n) => [
    [event("TransferSent", { transferId: word(n), chainId: 1, amount: 9 })],
    [event("WithdrawalBonded", { transferId: word(n), amount: 9 })],
  ],
  "hop unbonded, back": (n) => [
    [event("TransferSent", { transferId: word(n), chainId: 1, amount: 9 })],
    [event("Withdrew", { transferId: word(n), amount: 9 })],
  ],
};

test.each(Object.keys(CASES))("%s: both legs have one key, which the next transfer does not", async (name) => {
  const bridge = registry.bridge(name.split(" ")[0]);
  const chains = name.endsWith("back") ? ["arbitrum", "ethereum"] : ["ethereum", "arbitrum"];
  const legsOf = (n) =>
    Promise.all(
      chains.map(async (chain, time) => {
        const found = await transfersOf(
          bridge,
          chain,
          CASES[name](n)[time].map((log) => log(bridge, chain)),
          CASES[name](n)[2],
        );
        expect(found).toHaveLength(1);
        return { ...found[0], chain, time };
      }),
    );
  const [[deposit, payout], [next]] = [await legsOf(7), await legsOf(8)];
  expect(deposit).toMatchObject({ isDeposit: true, farChain: chains[1], messageKey: expect.any(String) });
  expect(payout.messageKey).toBe(deposit.messageKey);
  expect(next.messageKey).not.toBe(deposit.messageKey);
  expect(pair([deposit, payout]).get(deposit)).toBe(payout);
});

test("stargate: the passengers of one bus have a key each", async () => {
  const bridge = registry.bridge("stargate");
  const arrival = (toAddress) =>
    event("OFTReceived", { guid: word(1), srcEid: 30_101, toAddress, amountReceivedLD: 1200 })(bridge, "base");
  const found = await transfersOf(bridge, "base", [USER, TOKEN].map(arrival));
  expect(found.map(({ messageKey }) => messageKey)).toEqual([`ethereum/${USER}/12`, `ethereum/${TOKEN}/12`]);
});

test("ibc: a packet's receipt and its refund both pair with its sending, and the next packet does not", async () => {
  const noble = { ...comet, chain: "noble", setting: "NOBLE_RPC", network: "noble-1" };
  const eventOf = (type, attributes) => ({
    type,
    attributes: Object.entries(attributes).map(([key, value]) => ({ key, value })),
  });
  const packet = (sequence) => ({
    ...{ packet_src_port: "transfer", packet_src_channel: "channel-750", packet_sequence: sequence },
    ...{ packet_dst_port: "transfer", packet_dst_channel: "channel-1", packet_timeout_timestamp: "17" },
    packet_data: JSON.stringify({ denom: "uosmo", amount: "5", sender: "alice", receiver: "bob" }),
  });
  const legOn = async (service, ...events) => {
    const { transfers } = await findIn(service, registry.bridge("ibc"), [{ code: 0, events }]);
    return { ...transfers[0], chain: service.chain, time: 0 };
  };
  const deposit = await legOn(comet, eventOf("send_packet", packet("7")));
  const receipt = await legOn(
    noble,
    eventOf("write_acknowledgement", { ...packet("7"), packet_ack: '{"result":"AQ=="}' }),
  );
  const refund = await legOn(
    comet,
    eventOf("timeout_packet", packet("7")),
    eventOf("timeout", { refund_receiver: "alice", refund_denom: "uosmo", refund_amount: "5" }),
  );
  for (const payout of [receipt, refund]) {
    expect(payout).toMatchObject({ isDeposit: false, messageKey: deposit.messageKey });
    expect(pair([deposit, payout]).get(deposit)).toBe(payout);
  }
  expect((await legOn(comet, eventOf("send_packet", packet("8")))).messageKey).not.toBe(deposit.messageKey);
});
