import { describe, expect, test } from "@jest/globals";
import { encodeBytes32String } from "ethers/abi";
import { encodeCall, ERC20_TRANSFER, NATIVE } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { address, encodeLog, eventOf, logWatchesOf, transfersOf, word } from "./support.js";

const registry = await loadRegistry();
const [USER, OTHER, TOKEN, TOKEN_2] = ["a1", "a2", "c1", "c2"].map(address);

const moved = (token, from, to, value) => encodeLog(token, ERC20_TRANSFER, { from, to, value });

/** One bridge on one chain. Its events come from the first contract that is watched for them. */
function stream(name, chain) {
  const bridge = registry.bridge(name);
  const contractOf = (event) => logWatchesOf(bridge, chain).find(({ rule }) => rule.abi.includes(` ${event}(`)).address;
  return {
    bridge,
    contractOf,
    event: (event, args) => eventOf(bridge, chain, contractOf(event), event, args),
    read: (logs, given?) => transfersOf(bridge, chain, logs, given),
  };
}

describe("wallets", () => {
  const [MAKER, MAKER_2] = logWatchesOf(registry.bridge("orbiter"), "base")
    .filter(({ rule }) => rule.party === "to")
    .map((watch) => watch.address);

  test("a payment between two of the operator's wallets is no transfer", async () => {
    const found = await stream("orbiter", "base").read([
      moved(TOKEN, USER, MAKER, 5),
      moved(TOKEN, MAKER, MAKER_2, 6),
      moved(TOKEN, MAKER_2, USER, 7),
    ]);
    expect(found).toMatchObject([
      { isDeposit: true, amount: 5n, from: USER },
      { isDeposit: false, amount: 7n, to: USER },
    ]);
  });

  test("on zkSync the coin comes from logs alone, without gas", async () => {
    const { bridge, read } = stream("orbiter", "era");
    const [coin, bootloader] = ["800a", "8001"].map((end) => `0x${end.padStart(40, "0")}`);
    const found = await read([moved(coin, MAKER, bootloader, 1), moved(coin, MAKER, USER, 9)]);
    expect(found).toMatchObject([{ isDeposit: false, token: NATIVE, amount: 9n }]);
    expect(bridge.watches.filter(({ kind, chain }) => kind === "transactions" && chain === "era")).toEqual([]);
  });

  test.each([
    ["a plain payment", USER, "0x", true],
    ["a payment with the bridge's three-byte memo", USER, "0x53574150ff", true],
    ["a call to another contract", USER, "0xd0e30db0", false],
    ["a payment to another maker", MAKER_2, "0x", false],
  ])("coins in %s", (_, to, input, counts) => {
    const { adjust } = registry.bridge("orbiter").watches.find(({ kind }) => kind === "transactions");
    const paid = { token: NATIVE, amount: 1n, from: MAKER, to };
    expect(adjust(paid, { from: MAKER, to, value: 1n, input })).toEqual(counts ? paid : undefined);
  });
});

test("aori pays out on a fill, and a swap within one chain is no transfer", async () => {
  const { event, read } = stream("aori", "base");
  const order = { srcEid: 1, dstEid: 2, outputToken: TOKEN, outputAmount: 8, recipient: USER };
  const found = await read([event("Fill", { order }), event("Deposit", { order: { ...order, dstEid: 1 } })]);
  expect(found).toMatchObject([{ isDeposit: false, token: TOKEN, amount: 8n, to: USER }]);
});

test("assetchainbridge watches the bridge and reports the token", async () => {
  const { event, read } = stream("assetchainbridge", "bsc");
  expect(await read([event("SentTokens", { amount: 3, toChain: "evm.42420" })])).toMatchObject([
    { isDeposit: true, token: "0x55d398326f99059ff775485246999027b3197955", amount: 3n, farChain: "assetchain" },
  ]);
});

describe("firefly", () => {
  const { event, read, contractOf } = stream("firefly", "base");
  const call = (abi, args, value = 0n) => ({ tx: { to: contractOf("Deposit"), input: encodeCall(abi, args), value } });
  const MULTICALL = "(address[], uint256[], (address, bool, uint256, bytes)[], address, address)";

  test("a deposit is read from its call", async () => {
    const given = call("function deposit(address, address, uint256)", [TOKEN, OTHER, 4]);
    expect(await read([event("Deposit")], given)).toMatchObject([{ isDeposit: true, token: TOKEN, amount: 4n }]);
  });

  test("a payout with calls is a withdrawal of each token, though its event is Deposit", async () => {
    const given = call(`function withdrawAndMulticall${MULTICALL}`, [[TOKEN, TOKEN_2], [1, 2], [], USER, OTHER]);
    expect(await read([event("Deposit")], given)).toMatchObject([
      { isDeposit: false, token: TOKEN, amount: 1n, to: USER },
      { isDeposit: false, token: TOKEN_2, amount: 2n, to: USER },
    ]);
  });

  test("a call without tokens moves its coins", async () => {
    const given = call(`function depositAndMulticall${MULTICALL}`, [[], [], [], USER, OTHER], 9n);
    expect(await read([event("Deposit")], given)).toMatchObject([{ isDeposit: true, token: NATIVE, amount: 9n }]);
  });

  test("a call through another contract is quarantined", async () => {
    await expect(read([event("Deposit")])).rejects.toThrow("through another contract");
  });
});

test("kaspabridge takes the transfer next to each message, not a swap's before it", async () => {
  const { event, read } = stream("kaspabridge", "bsc");
  const sent = [moved(TOKEN_2, USER, OTHER, 1), moved(TOKEN, USER, OTHER, 2), event("Dispatch")];
  expect(await read(sent)).toMatchObject([{ isDeposit: true, token: TOKEN, amount: 2n, from: USER }]);
  const paid = [event("Process"), moved(TOKEN, OTHER, USER, 3), event("Process"), moved(TOKEN, OTHER, USER, 4)];
  expect(await read(paid)).toMatchObject([{ isDeposit: false, amount: 3n, to: USER }, { amount: 4n }]);
});

test("orbiter's pad counts only the messages that carry coins", async () => {
  const { event, read } = stream("orbiter", "base");
  const found = await read([
    event("SuccessfulLaunchMessage", { value: 0 }),
    event("SuccessfulLanding", { params: { value: 5, sender: USER, srcChainid: 10 } }),
  ]);
  expect(found).toMatchObject([{ isDeposit: false, amount: 5n, to: USER, farChain: "optimism" }]);
});

test("pheasantNetwork counts a swap once, and only if it leaves the chain", async () => {
  const { event, read } = stream("pheasantNetwork", "base");
  const swaps = ["10", "8453"].map((toChainId) => event("SwapNewTrade", { trade: { toChainId, amount: 6 } }));
  expect(await read(swaps)).toMatchObject([{ isDeposit: true, amount: 6n, farChain: "optimism" }]);
});

test("rhinofi counts coins only where they come alone", async () => {
  const { event, read } = stream("rhinofi", "base");
  const paid = (amountToken) => event("BridgedWithdrawalWithNative", { token: TOKEN, amountToken, amountNative: 2 });
  expect(await read([paid(7), paid(0)])).toMatchObject([
    { token: TOKEN, amount: 7n },
    { token: NATIVE, amount: 2n },
  ]);
});

test("rootstock reads the least peg-out alike in satoshis and in wei", async () => {
  const { event, read } = stream("rootstock", "rsk");
  const found = await read([400_000n, 4n * 10n ** 15n].map((amount) => event("release_request_received", { amount })));
  expect(found).toMatchObject(Array(2).fill({ isDeposit: true, token: NATIVE, amount: 4_000_000_000_000_000n }));
});

test("router gives both legs one key, and a deposit its own chain's amount", async () => {
  const [source, target] = [stream("router", "bsc"), stream("router", "base")];
  const sent = {
    amount: 10n ** 18n,
    destAmount: 10n ** 6n,
    depositId: 7,
    destChainIdBytes: encodeBytes32String("8453"),
  };
  expect(await source.read([source.event("FundsDeposited", sent)])).toMatchObject([
    { amount: 1_000_000_000_000_000_000n, farChain: "base", messageKey: "bsc:7" },
  ]);
  const relay = [10n ** 6n, encodeBytes32String("56"), 7, TOKEN, USER];
  const input = encodeCall("function iRelay((uint256, bytes32, uint256, address, address))", [relay]);
  const tx = { to: target.contractOf("FundsPaid"), input };
  expect(await target.read([target.event("FundsPaid")], { tx })).toMatchObject([
    { isDeposit: false, token: TOKEN, amount: 1_000_000n, to: USER, farChain: "bsc", messageKey: "bsc:7" },
  ]);
});

describe("teleswap", () => {
  const { event, read, contractOf } = stream("teleswap", "polygon");
  const token = "0x3bf668fe1ec79a84ca8481cead5dbb30d61cc685";

  test("a wrap pays out teleBTC after fees, and an unwrap takes it in before them", async () => {
    const found = await read([
      event("NewWrap", { user: USER, amounts: [100, 97], bitcoinTx: word(9) }),
      event("NewUnwrap", { user: USER, inputToken: TOKEN, amounts: [60_000, 100, 97] }),
    ]);
    expect(found).toMatchObject([
      { isDeposit: false, token, amount: 97n, to: USER, farChain: "bitcoin", messageKey: word(9) },
      { isDeposit: true, token, amount: 100n, from: USER, farChain: "bitcoin" },
    ]);
  });

  test("a swap that goes on to one of the API's chains is left to the API", async () => {
    const swaps = [137, 8453, 130].map((destination) =>
      event("NewWrapAndSwapV2", { user: word(USER), amounts: [destination, 1], destination }),
    );
    expect(await read(swaps)).toMatchObject([{ amount: 137n, to: USER }, { amount: 130n }]);
  });

  test("neither another chain's unwrap nor a refund is a deposit here", async () => {
    const callers = ["0xe0166434a2ad67536b5fdafcc9a6c1b41cc5e085", contractOf("NewWrapAndSwap")];
    expect(await read(callers.map((user) => event("NewUnwrap", { user, amounts: [5, 5, 5] })))).toEqual([]);
  });
});

test("tokenbridge pays USDC as its 18-decimal side token", async () => {
  const { event, read } = stream("tokenbridge", "rsk");
  const _originalTokenAddress = "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48";
  expect(await read([event("Claimed", { _originalTokenAddress, _amount: 1_000_000 })])).toMatchObject([
    { isDeposit: false, token: "0x1bda44fda023f2af8280a16fd1b01d1a493ba6c4", amount: 1_000_000_000_000_000_000n },
  ]);
});

test("wanbridge joins a payout to its deposit's hash", async () => {
  const { event, read } = stream("wanbridge", "ethereum");
  const logs = [event("SmgMintLogger", { uniqueID: word(9), value: 1 }), event("UserBurnLogger", { value: 1 })];
  expect(await read(logs, { txHash: word(9), tx: { from: USER } })).toMatchObject([
    { isDeposit: false, messageKey: word(9) },
    { isDeposit: true, from: USER, messageKey: word(9) },
  ]);
});

test("wavesbridge finds the locked token in the receipt, or else takes the coin", async () => {
  const { event, read } = stream("wavesbridge", "bsc");
  const sent = event("Sent", { sender: USER, amount: 5 });
  expect(await read([moved(TOKEN_2, OTHER, USER, 5), moved(TOKEN, USER, OTHER, 5), sent])).toMatchObject([
    { token: TOKEN, amount: 5n },
  ]);
  expect(await read([sent])).toMatchObject([{ token: NATIVE, amount: 5n }]);
});

describe("xy", () => {
  const { event, read, contractOf } = stream("xy", "base");

  test("a request that the router hands to yBridge counts once", async () => {
    const found = await read([
      event("SwapRequested", { _swapId: 3, _vaultTokenAmount: 5 }),
      event("XYRouterRequested", { bridgeAddress: contractOf("SwapRequested"), bridgeAmount: 5 }),
    ]);
    expect(found).toMatchObject([{ isDeposit: true, amount: 5n, messageKey: "base:3" }]);
  });

  test("a failed swap on arrival pays the bridged token", async () => {
    const found = await read([
      event("CloseSwapCompleted", { fromChainId: 1, fromSwapId: 3 }),
      event("SwappedForUser", { _srcToken: TOKEN, _srcTokenAmount: 5, _dstToken: TOKEN_2 }),
    ]);
    expect(found).toMatchObject([{ token: TOKEN, amount: 5n, farChain: "ethereum", messageKey: "ethereum:3" }]);
  });
});
