import { describe, expect, test } from "@jest/globals";
import { AbiCoder, id, solidityPacked, toBeHex, toUtf8Bytes } from "ethers";
import { encodeCall, ERC20_TRANSFER, NATIVE, ZERO_ADDRESS } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { address, encodeLog, eventOf, logWatchesOf, transfersOf, word } from "./support.js";

const registry = await loadRegistry();
const [USER, OTHER, POOL, TOKEN, TOKEN_2] = ["a1", "a2", "b1", "c1", "c2"].map(address);
const USDC = "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48";
const WETH = "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2";
const ID = word(0x1d);

const moved = (token, from, to, value) => encodeLog(token, ERC20_TRANSFER, { from, to, value });
const unwrapped = (src, wad) => encodeLog(WETH, "event Withdrawal(address indexed src, uint256 wad)", { src, wad });

/** One contract of a bridge: the one at an address, or the first whose events' ABIs contain some text. */
function contract(name, chain, which) {
  const bridge = registry.bridge(name);
  const at = which.startsWith("0x")
    ? which
    : logWatchesOf(bridge, chain).find(({ rule }) => rule.abi.includes(which)).address;
  return {
    at,
    event: (event, args) => eventOf(bridge, chain, at, event, args),
    read: (logs, given?) => transfersOf(bridge, chain, logs, given),
  };
}

/** Answers these getters of any contract. */
const answering = (answers) => ({
  call: (_, data) => {
    const found = Object.entries(answers).find(([getter]) => data.startsWith(id(getter).slice(0, 10)));
    return found && word(found[1]);
  },
});

describe("stargate", () => {
  test("a V1 pool's shared decimals become the token's, fees included", async () => {
    const { event, read } = contract("stargate", "bsc", "0x9aa83081aa06af7208dcc7a4cb72c94d057d2cda");
    const swap = event("Swap", { chainId: 10, amountSD: 990_000, eqReward: 7, eqFee: 1000, protocolFee: 9000 });
    expect(await read([swap])).toMatchObject([
      { token: "0x55d398326f99059ff775485246999027b3197955", amount: 1_000_000_000_000_000_000n, farChain: "arbitrum" },
    ]);
  });

  test("a V1 pool whose token is not listed is asked", async () => {
    const { event, read } = contract("stargate", "kava", "SwapRemote");
    const logs = [event("CreditChainPath", { chainId: 101 }), event("SwapRemote", { to: USER, amountSD: 5 })];
    expect(await read(logs, answering({ "token()": TOKEN, "convertRate()": 100 }))).toMatchObject([
      { isDeposit: false, token: TOKEN, amount: 500n, farChain: "ethereum" },
    ]);
  });
});

test.each(["usdc", "usdt", "wbtc"])(
  "on Citrea, sending %s is a deposit and receiving it a withdrawal",
  async (token) => {
    const { event, read } = contract(`citrea-${token}`, "citrea", "OFTSent");
    expect(await read([event("OFTSent", { dstEid: 30101 }), event("OFTReceived", { srcEid: 30101 })])).toMatchObject([
      { isDeposit: true, farChain: "ethereum" },
      { isDeposit: false, farChain: "ethereum" },
    ]);
  },
);

describe("wormhole", () => {
  const { at: bridge, event, read } = contract("wormhole", "ethereum", "TransferRedeemed");
  const redeemed = (sequence) => event("TransferRedeemed", { emitterChainId: 1, sequence });
  const vaa = solidityPacked(
    ["bytes5", "uint8", "bytes", "uint64", "uint16", "bytes32", "uint64", "uint8", "bytes", "bytes32", "bytes"],
    ["0x0100000000", 2, new Uint8Array(132), 0, 4, ID, 77, 1, new Uint8Array(67), word(USER), new Uint8Array(34)],
  );
  const calling = (name) => ({ tx: { to: bridge, input: encodeCall(`function ${name}(bytes)`, [vaa]) } });

  test("a relayer's fee is not the payout, and a batch stays apart", async () => {
    const logs = [
      redeemed(8),
      moved(TOKEN, bridge, OTHER, 1),
      moved(TOKEN, bridge, USER, 9),
      redeemed(9),
      moved(TOKEN_2, ZERO_ADDRESS, USER, 4),
    ];
    expect(await read(logs)).toMatchObject([
      { token: TOKEN, amount: 9n, to: USER, farChain: "solana", messageKey: "1/8" },
      { token: TOKEN_2, amount: 4n, messageKey: "1/9" },
    ]);
  });

  test("early redemptions, which have no event, are read from the call", async () => {
    const origin = { isDeposit: false, to: USER, farChain: "bsc", messageKey: "4/77" };
    const released = [moved(TOKEN, bridge, OTHER, 1), moved(TOKEN, bridge, USER, 9)];
    expect(await read(released, calling("completeTransfer"))).toMatchObject([{ ...origin, token: TOKEN, amount: 9n }]);
    expect(
      await read([unwrapped(bridge, 1), unwrapped(bridge, 6)], calling("completeTransferAndUnwrapETH")),
    ).toMatchObject([{ ...origin, token: WETH, amount: 6n }]);
  });

  test("the burn of a wrapped token that leaves is no withdrawal", async () => {
    expect(await read([moved(TOKEN, bridge, ZERO_ADDRESS, 9)], calling("transferTokens"))).toEqual([]);
  });
});

describe("ccip", () => {
  const { at: ramp, event, read } = contract("ccip", "ethereum", "CCIPMessageSent");
  const BASE = 15971525489660198786n;
  const sent = { isDeposit: true, token: TOKEN, amount: 5n, from: USER, to: OTHER, farChain: "base", messageKey: ID };

  test("1.6 names only the pool, which was paid the token", async () => {
    const header = { messageId: ID, destChainSelector: BASE };
    const message = {
      header,
      sender: USER,
      receiver: word(OTHER),
      tokenAmounts: [{ sourcePoolAddress: POOL, amount: 5 }],
    };
    const logs = [moved(TOKEN, USER, POOL, 5), moved(TOKEN_2, USER, ramp, 5), event("CCIPMessageSent", { message })];
    expect(await read(logs)).toEqual([sent]);
  });

  test("2.0 packs the token into its message", async () => {
    const sized = (size, bytes) => toBeHex((bytes.length - 2) / 2, size) + bytes.slice(2);
    const packed = (...parts) => `0x${parts.map((part) => part.slice(2)).join("")}`;
    const sending = (transfer) => {
      const parties = [word(ramp), POOL, word(USER), POOL].map((party) => sized(1, party));
      const encodedMessage = packed(toBeHex(1, 69), ...parties, sized(2, "0xff"), sized(2, transfer), "0x0000");
      const args = { destChainSelector: BASE, sender: USER, messageId: ID, tokenAmountBeforeTokenPoolFees: 5 };
      return event("CCIPMessageSent", { ...args, encodedMessage });
    };
    const fields = [word(POOL), word(TOKEN), TOKEN_2, OTHER].map((field) => sized(1, field));
    expect(await read([sending(packed("0x01", word(4), ...fields, "0x0000")), sending("0x")])).toEqual([sent]);
  });

  test("a payout counts once, though two pools report it, and a receiver's own mint not at all", async () => {
    const released = encodeLog(
      POOL,
      "event ReleasedOrMinted(uint64 indexed selector, address token, address sender, address recipient, uint256 amount)",
      { token: TOKEN, recipient: USER, amount: 5 },
    );
    const minted = encodeLog(TOKEN_2, "event Minted(address indexed by, address indexed to, uint256 amount)", {
      by: OTHER,
      to: USER,
    });
    const executed = event("ExecutionStateChanged", { sourceChainSelector: BASE, messageId: ID, state: 2 });
    const logs = [
      moved(TOKEN, POOL, USER, 5),
      released,
      released,
      moved(TOKEN_2, ZERO_ADDRESS, USER, 8),
      minted,
      executed,
    ];
    expect(await read(logs)).toEqual([{ ...sent, isDeposit: false, from: ramp, to: USER }]);
  });
});

describe("axelar", () => {
  const { at: gateway, event, read } = contract("axelar", "ethereum", "TokenSent");
  const satellite = contract("axelarsatellite", "ethereum", gateway);
  const executed = (id) => event("Executed", { commandId: word(id) });
  const owned = answering({ "owner()": gateway });

  test("a batch of commands is shared out between axelar and its Satellite", async () => {
    const logs = [
      [moved(USDC, gateway, USER, 1), executed(1)],
      [moved(TOKEN, ZERO_ADDRESS, USER, 2), executed(2)],
      [event("ContractCallApprovedWithMint", { commandId: word(3), symbol: "USDC", amount: 3 }), executed(3)],
      [moved(USDC, OTHER, gateway, 4), executed(4)],
    ].flat();
    expect(await read(logs, owned)).toMatchObject([
      { isDeposit: false, token: USDC, amount: 1n, to: USER },
      { isDeposit: false, token: TOKEN, amount: 2n, to: USER },
    ]);
    expect(await satellite.read(logs)).toMatchObject([{ isDeposit: true, token: USDC, amount: 4n, from: OTHER }]);
  });

  test("a mint after a call counts only if the token is the gateway's", async () => {
    const logs = [event("ContractCallExecuted", {}), moved(TOKEN, ZERO_ADDRESS, USER, 2)];
    expect(await read(logs, owned)).toMatchObject([{ isDeposit: false, token: TOKEN, amount: 2n }]);
    expect(await read(logs)).toEqual([]);
  });

  test("a wrapped token's mint counts once, whether or not the gateway logs it", async () => {
    const WAXL = "0x467719ad09025fcc6cf6f8311755809d45a5e5f3";
    const mint = moved(WAXL, ZERO_ADDRESS, USER, 2);
    const once = [{ isDeposit: false, token: WAXL, amount: 2n, from: gateway, to: USER }];
    for (const logs of [[mint], [event("ContractCallExecuted", {}), mint], [mint, executed(1)]])
      expect(await read([moved(WAXL, USER, OTHER, 1), ...logs])).toMatchObject(once);
    expect(await read([moved(USDC, ZERO_ADDRESS, USER, 2)])).toEqual([]);
  });

  test("an interchain token's payout counts once", async () => {
    const service = contract("axelar", "ethereum", "InterchainTransferReceived");
    const received = service.event("InterchainTransferReceived", { sourceChain: "binance", amount: 2 });
    expect(
      await read([event("ContractCallExecuted", {}), moved(TOKEN, ZERO_ADDRESS, USER, 2), received]),
    ).toMatchObject([{ token: TOKEN, amount: 2n, farChain: "bsc" }]);
  });

  test("a stranger's token that claims to leave the gateway is ignored", async () => {
    expect(await read([moved(TOKEN, gateway, USER, 2)])).toEqual([]);
  });
});

describe("squidrouter", () => {
  test("an arrival counts once, in the bridged token, for the user in its payload", async () => {
    const { at: router, event, read } = contract("squidrouter", "ethereum", "CrossMulticallExecuted");
    const payload = AbiCoder.defaultAbiCoder().encode(["bytes[]", "address"], [[], USER]);
    const input = encodeCall("function expressExecuteWithToken(bytes32, string, string, bytes, string, uint256)", [
      ID,
      "Avalanche",
      "",
      payload,
      "USDC",
      5,
    ]);
    const logs = [
      moved(USDC, OTHER, router, 5),
      moved(USDC, router, POOL, 5),
      moved(TOKEN, POOL, router, 9),
      event("CrossMulticallExecuted", { payloadHash: ID }),
    ];
    expect(await read(logs, { tx: { input } })).toEqual([
      { isDeposit: false, token: USDC, amount: 5n, from: router, to: USER, farChain: "avax", messageKey: ID },
    ]);
  });

  test("an order within one chain is no transfer", async () => {
    const { event, read } = contract("squidrouter", "base", "OrderCreated");
    const orders = [10, 8453].map((toChain) => event("OrderCreated", { order: { fromChain: 8453, toChain } }));
    expect(await read(orders)).toMatchObject([{ farChain: "optimism" }]);
  });
});

test("debridgedln pays what the taker gave, where the event says", async () => {
  const { event, read } = contract("debridgedln", "base", "FulfilledOrder");
  const order = { takeTokenAddress: TOKEN, takeAmount: 5, giveChainId: 100000014 };
  expect(await read([event("FulfilledOrder", { order, actualFulfillAmount: 6 })])).toMatchObject([
    { token: TOKEN, amount: 6n, farChain: "sonic" },
  ]);
});

test("synapse pays the token that a swap gave, or the bridged one if it failed", async () => {
  const { at: bridge, event, read } = contract("synapse", "ethereum", "TokenMintAndSwap");
  const swap = (amount, swapSuccess) => event("TokenMintAndSwap", { token: TOKEN, amount, fee: 1, swapSuccess });
  const logs = [moved(TOKEN, bridge, POOL, 9), unwrapped(bridge, 8), swap(8, true), swap(7, false)];
  const found = await read(logs);
  expect(found.map(({ token, amount }) => [token, amount]).sort()).toEqual([
    [WETH, 8n],
    [TOKEN, 7n],
  ]);
});

test("on symbiosis a mint is a withdrawal of the synthetic token, and a burn a deposit", async () => {
  const { event, read } = contract("symbiosis", "bsc", "BurnRequest");
  const completed = event("SynthesizeCompleted", { crossChainID: ID, token: USDC, amount: 5 });
  expect(await read([moved(TOKEN, ZERO_ADDRESS, USER, 5), completed])).toMatchObject([
    { isDeposit: false, token: TOKEN, amount: 5n, messageKey: ID },
  ]);
  expect(await read([event("BurnRequest", { token: TOKEN })])).toMatchObject([{ isDeposit: true, token: TOKEN }]);
});

test("a connext call without funds is no transfer", async () => {
  const { event, read } = contract("connext", "base", "XCalled");
  const calls = [0, 5].map((amount) => event("XCalled", { amount, params: { destinationDomain: 6648936 } }));
  expect(await read(calls)).toMatchObject([{ amount: 5n, farChain: "ethereum" }]);
});

test("an everclear intent's 18 decimals become the token's", async () => {
  const { event, read } = contract("everclear", "ethereum", "IntentAdded");
  const added = event("IntentAdded", { intent: { inputAsset: word(USDC), amount: 10n ** 18n, destinations: [10] } });
  expect(await read([added], answering({ "decimals()": 6 }))).toMatchObject([
    { token: USDC, amount: 1_000_000n, farChain: "optimism" },
  ]);
});

test("an allbridge-core swap within the chain is no transfer", async () => {
  const { event, read } = contract("allbridge-core", "ethereum", "SwappedToVUsd");
  const sold = event("SwappedToVUsd", { amount: 1, vUsdAmount: 5 });
  const bought = (vUsdAmount) => event("SwappedFromVUsd", { amount: 2, vUsdAmount });
  expect(await read([sold, bought(5), bought(6)])).toMatchObject([{ isDeposit: false, amount: 2n }]);
});

test("allbridge reads chains as letters and recipients from the left", async () => {
  const { event, read } = contract("allbridge", "bsc", "Sent");
  const sent = event("Sent", { recipient: USER.padEnd(66, "0"), amount: 5, lockId: 7, destination: "0x504f4c00" });
  expect(await read([moved(TOKEN, OTHER, ZERO_ADDRESS, 5), sent])).toMatchObject([
    { token: TOKEN, amount: 5n, to: USER, farChain: "polygon", messageKey: "7" },
  ]);
});

test("zkbridge111 scales shared decimals, and quarantines an unknown pool", async () => {
  const { event, read } = contract("zkbridge111", "bsc", "0x51187757342914e7d94fffd95ccca4f440fe0e06");
  const received = (poolId) =>
    event("ReceiveToken", { sequence: 9, chainId: 2, poolId, recipient: USER, amount: 10 ** 6 });
  expect(await read([received(3)])).toMatchObject([
    { amount: 1_000_000_000_000_000_000n, messageKey: `ethereum/bsc/9/${USER}` },
  ]);
  await expect(read([received(99)])).rejects.toThrow("pool 99 was not found");
});

describe("hyperbridge", () => {
  test("a teleport is its token, not the fee", async () => {
    const { at, event, read } = contract("hyperbridge", "base", "AssetTeleported");
    const logs = [
      moved(TOKEN, USER, ZERO_ADDRESS, 5),
      moved(TOKEN_2, USER, at, 1),
      event("AssetTeleported", { dest: "EVM-56", amount: 5 }),
    ];
    expect(await read(logs)).toMatchObject([{ isDeposit: true, token: TOKEN, amount: 5n, farChain: "bsc" }]);
  });

  test("an order deposits each of its inputs", async () => {
    const { event, read } = contract("hyperbridge", "base", "bytes destChain");
    const inputs = [{ token: word(TOKEN), amount: 1 }, { amount: 2 }];
    expect(await read([event("OrderPlaced", { destChain: toUtf8Bytes("EVM-1"), inputs })])).toMatchObject([
      { token: TOKEN, amount: 1n, farChain: "ethereum" },
      { token: NATIVE, amount: 2n },
    ]);
  });

  test("a fill within the chain is no transfer", async () => {
    const { event, read } = contract("hyperbridge", "base", "EscrowReleased");
    const early = [moved(TOKEN, OTHER, USER, 5), event("OrderFilled", { commitment: ID, filler: OTHER })];
    expect(await read(early)).toMatchObject([{ token: TOKEN, amount: 5n, to: USER }]);
    expect(await read([event("EscrowReleased", { commitment: ID }), ...early])).toEqual([]);

    const filled = event("OrderFilled", {
      commitment: ID,
      filler: OTHER,
      outputs: [{ token: word(TOKEN), amount: 5 }],
    });
    expect(await read([moved(TOKEN, OTHER, USER, 5), filled])).toMatchObject([{ token: TOKEN, amount: 5n, to: USER }]);
    expect(await read([event("EscrowReleased", { commitment: ID, tokens: [] }), filled])).toEqual([]);
  });
});

test("multichain pays the anyToken itself where the real one ran out", async () => {
  const { event, read } = contract("multichain", "ethereum", "LogAnySwapIn");
  const logs = [moved(TOKEN, ZERO_ADDRESS, USER, 5), event("LogAnySwapIn", { token: TOKEN, to: USER, amount: 5 })];
  expect(await read(logs)).toMatchObject([{ isDeposit: false, token: TOKEN, amount: 5n }]);
});

test("polynetwork reads a little-endian amount from packed arguments", async () => {
  const { event, read } = contract("polynetwork", "ethereum", "txArgs");
  const txArgs = `0x14${TOKEN.slice(2)}02abcd14${USER.slice(2)}${"e803".padEnd(64, "0")}ff`;
  expect(await read([event("LockEvent", { token: TOKEN, toChainId: 6, txArgs })])).toMatchObject([
    { token: TOKEN, amount: 1000n, farChain: "bsc" },
  ]);
});

describe("snowbridge", () => {
  const { at: gateway, event, read } = contract("snowbridge", "ethereum", "TokenSent");
  const AGENT = "0xd803472c47a87d7b63e888de53f03b4191b846a8";
  const encode = (types, ...values) => AbiCoder.defaultAbiCoder().encode(types.split(" "), values);
  const calling = (abi, message) => ({
    ...answering({ "tokenAddressOf(bytes32)": TOKEN }),
    tx: { to: gateway, input: encodeCall(`function submit(${abi}, bytes32[])`, [message, []]) },
  });
  const unlock = (token, amount = 5) => encode("address address uint128", token, USER, amount);
  const mint = encode("bytes32 address uint128", ID, USER, 5);
  const dispatched = (success) => event("InboundMessageDispatched", { id: ID, success });
  const v1 = (command, params) => calling("(bytes32, uint64, uint8, bytes, uint64)", [ID, 1, command, params, 0]);

  test.each([
    ["an agent's command", 0, encode("(bytes32,bytes)", [ID, encode("uint8 bytes", 0, unlock(NATIVE))]), NATIVE],
    ["an unlock", 9, ID + unlock(NATIVE).slice(2), NATIVE],
    ["a mint", 11, mint, TOKEN],
  ])("V1 pays out on %s, if it succeeds", async (_, command, params, token) => {
    const paid = { isDeposit: false, token, amount: 5n, to: USER };
    expect(await read([dispatched(true)], v1(command, params))).toMatchObject([paid]);
    expect(await read([dispatched(false)], v1(command, params))).toEqual([]);
  });

  test("V2 pays out on the commands that did not fail, and an unlocked token counts once", async () => {
    const commands = [unlock(NATIVE, 1), unlock(NATIVE, 2), unlock(USDC, 3)].map((params) => [2, 0, params]);
    const given = calling("(bytes32, uint64, bytes32, (uint8, uint64, bytes)[])", [
      ID,
      1,
      ID,
      [...commands, [4, 0, mint]],
    ]);
    const logs = [
      event("CommandFailed", { index: 0 }),
      moved(USDC, AGENT, USER, 3),
      event("InboundMessageDispatched", { topic: ID }),
    ];
    expect(await read(logs, given)).toMatchObject([
      { token: USDC, amount: 3n },
      { token: NATIVE, amount: 2n },
      { token: TOKEN, amount: 5n },
    ]);
  });

  test("a message that another contract submits is quarantined", async () => {
    await expect(read([dispatched(true)])).rejects.toThrow("through another contract");
  });

  test("a token counts once, whether it is locked or burned", async () => {
    const sent = (token) => event("TokenSent", { token, sender: USER, amount: 5 });
    expect(await read([moved(USDC, USER, AGENT, 5), sent(USDC), sent(TOKEN)])).toMatchObject([
      { token: USDC },
      { token: TOKEN },
    ]);
    const assets = [0, 1].map((kind) => ({ kind, data: encode("bytes32 uint128", ID, 5) }));
    expect(await read([event("OutboundMessageAccepted", { payload: { assets } })], v1(0, "0x"))).toMatchObject([
      { isDeposit: true, token: TOKEN, amount: 5n },
    ]);
  });
});
