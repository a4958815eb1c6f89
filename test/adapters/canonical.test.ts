import { describe, expect, test } from "@jest/globals";
import { AbiCoder } from "ethers/abi";
import { keccak256 } from "ethers/crypto";
import { solidityPacked } from "ethers/hash";
import { encodeCall, ERC20_TRANSFER, NATIVE, ZERO_ADDRESS } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { address, encodeLog, eventOf, run, transfersOf, word } from "./support.js";

const registry = await loadRegistry();
const [USER, FRIEND, TOKEN, WRAPPED] = ["a1", "a2", "c1", "c2"].map(address);
const USER_ALIAS = "0xb2b2a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1b2b2";

const encode = (types, values) => AbiCoder.defaultAbiCoder().encode(types.split(" "), values);
const moved = (token, from, to, value) => encodeLog(token, ERC20_TRANSFER, { from, to, value });

function stream(name, chain = "ethereum") {
  const bridge = registry.bridge(name);
  return {
    event: (emitter, event, args) => eventOf(bridge, chain, emitter, event, args),
    read: (logs, given?) => transfersOf(bridge, chain, logs, given),
  };
}

describe("across", () => {
  test("a first-generation fill is what is left after both fees, and shares its deposit's key", async () => {
    const origin = stream("across", "arbitrum");
    const order = { depositId: 7, amount: 1000, destinationChainId: 1, originToken: TOKEN };
    const [sent] = await origin.read([
      origin.event("0xb88690461ddbab6f04dfad7df66b7725942feb9c", "FundsDeposited", order),
    ]);

    const { event, read } = stream("across");
    const fees = { relayerFeePct: 10n ** 16n, appliedRelayerFeePct: 2n * 10n ** 16n, realizedLpFeePct: 10n ** 16n };
    const fill = (fillAmount) =>
      event("0x4d9079bb4165aeb4084c526a32695dcfd2f77381", "FilledRelay", {
        ...fees,
        fillAmount,
        depositId: 7,
        originChainId: 42161,
        destinationToken: TOKEN,
      });
    expect(sent).toMatchObject({ amount: 1000n, farChain: "ethereum", messageKey: "arbitrum:7" });
    expect(await read([fill(500), fill(0)])).toMatchObject([
      { amount: 485n, farChain: "arbitrum", messageKey: "arbitrum:7" },
    ]);
  });

  test("a sped-up fill from Solana pays its updated amount to its updated recipient", async () => {
    const { event, read } = stream("across");
    const fill = event("0x5c7bcd6e7de5423a257d81b442095a1a6ced35c5", "FilledRelay", {
      originChainId: 34268394551451n,
      outputToken: word(TOKEN),
      outputAmount: 100,
      recipient: word(USER),
      execution: { recipient: word(FRIEND), outputAmount: 90 },
    });
    expect(await read([fill])).toMatchObject([{ to: FRIEND, token: TOKEN, amount: 90n, farChain: "solana" }]);
  });
});

describe("circle", () => {
  const { event, read } = stream("circle");
  const MESSENGER = "0xbd3fa81b58ba92a82136038b25adec7066af3155";
  const burn = event(MESSENGER, "DepositForBurn", { nonce: 4, burnToken: TOKEN, amount: 9, destinationDomain: 6 });

  test("replacing a message is no second deposit", async () => {
    const paid = moved(TOKEN, USER, "0xc4922d64a24675e16e1586e3e3aa56c06fabe907", 9);
    expect(await read([paid, burn, { ...burn }])).toMatchObject([
      { amount: 9n, farChain: "base", messageKey: "ethereum:4" },
    ]);
  });

  test("each mint of a batch takes the key and the sender of its own message", async () => {
    const received = (sourceDomain, nonce, sender) => [
      event(MESSENGER, "MintAndWithdraw", { mintToken: TOKEN, amount: 9 }),
      event("0x0a992d191deec32afe36203ad87d7d289a738f81", "MessageReceived", {
        sourceDomain,
        nonce,
        messageBody: solidityPacked(["uint32", "uint256[4]"], [0, [0, 0, 9, sender]]),
      }),
    ];
    expect(await read([...received(6, 4, USER), ...received(3, 5, FRIEND)])).toMatchObject([
      { from: USER, farChain: "base", messageKey: "base:4" },
      { from: FRIEND, farChain: "arbitrum", messageKey: "arbitrum:5" },
    ]);
  });

  test("Gateway counts a burn for another chain, but not one for its own", async () => {
    const gateway = stream("circle-gateway", "base");
    const burned = (destinationDomain) =>
      gateway.event("0x77777777dcc4d5a8b6e418fd04d8997ef11000ee", "GatewayBurned", {
        token: TOKEN,
        value: 9,
        destinationDomain,
      });
    expect(await gateway.read([burned(6), burned(5)])).toMatchObject([{ amount: 9n, farChain: "solana" }]);
  });
});

describe("OP-stack chains", () => {
  const { event, read } = stream("base");
  const [PORTAL, BRIDGE] = ["0x49048044d57e1c92a77f79988d21fa8faf74e97e", "0x3154cf16ccdb4c6d922629664174b904d80f2c35"];
  const L2_MESSENGER = "0x4200000000000000000000000000000000000007";

  const relay = (sender, target) =>
    encodeCall("function relayMessage(uint256, address, address, uint256, uint256, bytes)", [
      1,
      sender,
      target,
      5,
      0,
      "0x",
    ]);
  const opaque = (amounts, call = "0x") =>
    solidityPacked(["uint256[]", "uint64", "bool", "bytes"], [amounts, 0, false, call]);
  const encoded = (sender, target, value, call = "0x") =>
    encode("uint256 address address uint256 uint256 bytes", [1, sender, target, value, 0, call]);
  const finalized = (words, success = true) =>
    event(PORTAL, "WithdrawalFinalized", { withdrawalHash: keccak256(words), success });
  const batched = (...calls) => ({
    tx: {
      input: encodeCall("function batch(bytes[])", [
        calls.map((words) => `0x8c3152e9${word(32).slice(2)}${words.slice(2)}`),
      ]),
    },
  });

  test("ETH sent through the messenger counts for the message's own parties", async () => {
    const log = event(PORTAL, "TransactionDeposited", {
      to: L2_MESSENGER,
      opaqueData: opaque([5, 5], relay(USER, FRIEND)),
    });
    expect(await read([log])).toMatchObject([{ from: USER, to: FRIEND, token: NATIVE, amount: 5n, farChain: "base" }]);
  });

  test("a contract's deposit is its own and not its alias's, and a wallet's stays as logged", async () => {
    const from = (sender) =>
      event(PORTAL, "TransactionDeposited", { from: sender, to: FRIEND, opaqueData: opaque([5, 5]) });
    expect(await read([from(USER_ALIAS)])).toMatchObject([{ from: USER }]);
    expect(await read([from(USER)], { tx: { from: USER } })).toMatchObject([{ from: USER }]);
  });

  test("each withdrawal of a batch is found by its hash", async () => {
    const [direct, message] = [encoded(USER, USER, 3), encoded(L2_MESSENGER, address("b1"), 5, relay(USER, FRIEND))];
    expect(await read([finalized(message), finalized(direct)], batched(direct, message))).toMatchObject([
      { isDeposit: false, to: FRIEND, amount: 5n },
      { isDeposit: false, to: USER, amount: 3n },
    ]);
  });

  test("a failed withdrawal, and one that the standard bridge has yet to pay, do not count", async () => {
    const [failed, stuck] = [encoded(USER, USER, 3), encoded(L2_MESSENGER, address("b1"), 5, relay(USER, BRIDGE))];
    expect(await read([finalized(failed, false), finalized(stuck)], batched(failed, stuck))).toEqual([]);
  });

  test("a withdrawal that the calldata does not show is quarantined", async () => {
    const { quarantined } = await run(registry.bridge("base"), "ethereum", [finalized(encoded(USER, USER, 3))]);
    expect(quarantined).toMatchObject([{ error: expect.stringContaining("its amount is unknown") }]);
  });

  test("Mantle's portal takes MNT and ETH at once", async () => {
    const mantle = stream("mantle");
    const args = { from: USER, to: USER, opaqueData: opaque([7, 1, 5, 2]) };
    expect(
      await mantle.read([mantle.event("0xc54cb22944f2be476e02decfcd7e3e7d3e15a8fb", "TransactionDeposited", args)]),
    ).toMatchObject([
      { token: "0x3c3a81e81dc49a522a592e7622a7e711c06bf354", amount: 7n },
      { token: NATIVE, amount: 5n },
    ]);
  });
});

describe("arbitrum", () => {
  const { event, read } = stream("arbitrum");
  const [BRIDGE, OLD_BRIDGE] = [
    "0x8315177ab297ba92a06054ce80a67ed4dbd7ed3a",
    "0x011b6e24ffb0b5f5fcc564cf4183c5bbbc96d515",
  ];
  const WETH_GATEWAY = "0xd92023e9d9911199a6711321d1277285e6d4e2db";
  const ticket = (callValue, paid, gasLimit) =>
    event("0x4dbd4fc535ac27206064b68ffcf827b0a60bab3f", "InboxMessageDelivered", {
      data: encode("uint256[9]", [[USER, callValue, paid, 1, USER, USER, gasLimit, 0, 0]]),
    });
  const delivered = (sender) => event(BRIDGE, "MessageDelivered", { kind: 9, sender, baseFee: 1 });

  test("WETH counts once each way, although it travels as ETH", async () => {
    const logs = [
      delivered("0xea3123e9d9911199a6711321d1277285e6d4f3ec"),
      ticket(5, 6, 1),
      event(WETH_GATEWAY, "DepositInitiated", { token: TOKEN, amount: 5 }),
      event(WETH_GATEWAY, "WithdrawalFinalized", { token: TOKEN, amount: 4 }),
      event(BRIDGE, "BridgeCallTriggered", { to: WETH_GATEWAY, value: 4 }),
    ];
    expect(await read(logs)).toMatchObject([
      { isDeposit: true, token: TOKEN, amount: 5n },
      { isDeposit: false, token: TOKEN, amount: 4n },
    ]);
  });

  test("a ticket counts for no more than was paid", async () => {
    expect(await read([delivered(USER_ALIAS), ticket(1000, 6, 1)])).toMatchObject([{ from: USER, amount: 6n }]);
  });

  test("before Nitro, a ticket that does nothing is a deposit of all that was paid", async () => {
    const envelope = encodeLog(
      OLD_BRIDGE,
      "event MessageDelivered(uint256 indexed, bytes32 indexed, address, uint8 kind, address, bytes32)",
      { kind: 9 },
    );
    expect(await read([envelope, ticket(0, 6, 0)])).toMatchObject([{ from: USER, token: NATIVE, amount: 6n }]);
  });

  test("moving the funds to Nitro's bridge is no withdrawal", async () => {
    expect(await read([event(OLD_BRIDGE, "BridgeCallTriggered", { to: BRIDGE, value: 4 })])).toEqual([]);
  });
});

describe("zksync", () => {
  const { event, read } = stream("zksync");
  const [VAULT, SHARED] = ["0xbed1eb542f9a5aa6419ff3deb921a372681111f6", "0xd7f9f54194c633f36ccd5f3da84ad4a1c38cb2cb"];
  const echo = event("0x57891966931eb4bb6fb81430e6ce0a03aabde063", "DepositInitiated", { token: TOKEN, amount: 5 });

  test.each([
    ["the first bridge", []],
    ["the shared bridge", [event(SHARED, "LegacyDepositInitiated", { chainId: 324, token: TOKEN, amount: 5 })]],
    ["the vault", [moved(TOKEN, USER, VAULT, 5), event(VAULT, "BridgeBurn", { chainId: 324, amount: 5 })]],
  ])("a token that ends up in %s counts once", async (_, before) => {
    expect(await read([...before, echo])).toMatchObject([{ isDeposit: true, token: TOKEN, amount: 5n }]);
  });

  test("ETH and a token that is minted are paid out as such, and only for Era", async () => {
    const paid = (chainId) =>
      event(SHARED, "WithdrawalFinalizedSharedBridge", { chainId, token: `0x${"1".padStart(40, "0")}`, amount: 3 });
    const minted = [moved(TOKEN, ZERO_ADDRESS, USER, 5), event(VAULT, "BridgeMint", { chainId: 324, amount: 5 })];
    expect(await read([paid(324), paid(388), ...minted])).toMatchObject([
      { token: NATIVE, amount: 3n },
      { token: TOKEN, amount: 5n },
    ]);
  });
});

test("StarkGate counts a deposit once where it logs both its events", async () => {
  const { event, read } = stream("starkgate");
  const BRIDGE = "0xae0ee0a63a2ce6baeeffe56e7714fb4efe48d419";
  const args = { amount: 5, nonce: 8, recipient: 1 };
  const logs = [
    event(BRIDGE, "Deposit", { ...args, token: `0x${"455448".padStart(40, "0")}` }),
    event(BRIDGE, "LogDeposit", args),
  ];
  expect(await read(logs)).toMatchObject([{ token: NATIVE, amount: 5n, to: word(1), farChain: "starknet" }]);
});

describe("xdai", () => {
  const { event, read } = stream("xdai");
  const BRIDGE = "0x4aa42145aa6ebf72e164c9bbc74fbd3788045016";
  const [DAI, USDS] = ["0x6b175474e89094c44da98b954eedeac495271d0f", "0xdc035d45d973e3ec169d2276ddab16f1e407384f"];
  const SAVINGS = "0xa3931d71877c0e7a3148cb7eb4463524fec27fbd";

  test("moves of its reserves, and stray tokens, are no transfers", async () => {
    const logs = [
      moved(USDS, BRIDGE, SAVINGS, 1),
      moved(USDS, SAVINGS, BRIDGE, 2),
      moved(DAI, ZERO_ADDRESS, BRIDGE, 3),
    ];
    expect(await read([...logs, moved(TOKEN, USER, BRIDGE, 4)])).toEqual([]);
  });

  test("both legs of a USDS withdrawal share a key", async () => {
    const gnosis = stream("xdai", "xdai");
    const request = { recipient: USER, value: 5, nonce: word(3), token: USDS };
    const sent = await gnosis.read([
      gnosis.event("0x7301cfa0e1756b71869e93d4e4dca5c7d0eb0aa6", "UserRequestForSignature", request),
    ]);
    const paid = await read([
      moved(USDS, BRIDGE, USER, 5),
      event(BRIDGE, "RelayedMessage", { recipient: USER, value: 5, id: word(3) }),
    ]);
    expect([...sent, ...paid]).toMatchObject([
      { isDeposit: true, token: NATIVE, messageKey: `xdai:${word(3)}` },
      { isDeposit: false, token: USDS, messageKey: `xdai:${word(3)}` },
    ]);
  });
});

describe("the Agglayer's bridge", () => {
  const BRIDGE = "0x2a3dd3eb832af982ec71669e178424b10dca2ede";
  const { event, read } = stream("agglayer");
  const claim = (index, args) =>
    encodeLog(BRIDGE, "event ClaimEvent(uint256 index, uint32, address origin, address recipient, uint256 amount)", {
      index,
      recipient: USER,
      ...args,
    });

  test("a claim names its source, and pays the token as this chain knows it", async () => {
    const logs = [claim((19n << 32n) + 7n, { origin: TOKEN, amount: 5 }), moved(WRAPPED, ZERO_ADDRESS, USER, 5)];
    expect(await read(logs)).toMatchObject([
      { isDeposit: false, token: WRAPPED, farChain: "katana", messageKey: "katana:7" },
    ]);
  });

  test("a message counts only for the ETH that it carries", async () => {
    const message = (amount) => event(BRIDGE, "BridgeEvent", { leafType: 1, origin: FRIEND, amount });
    expect(await read([message(0), message(5)], { tx: { from: USER } })).toMatchObject([
      { from: USER, token: NATIVE, amount: 5n },
    ]);
  });

  test("polygon_zkevm leaves the other chains' transfers alone", async () => {
    const sent = (destination) => event(BRIDGE, "BridgeEvent", { destination, amount: destination });
    const logs = [sent(1), sent(3), claim(7n, { amount: 4 }), claim((2n << 32n) + 7n, { amount: 5 })];
    const found = await stream("polygon_zkevm").read(logs);
    expect(found.map(({ amount }) => amount).sort()).toEqual([1n, 4n]);
  });
});

test("Polygon's Plasma bridge does not take an NFT's id for an amount", async () => {
  const { event, read } = stream("polygon");
  expect(
    await read([event("0x401f6c983ea34274ec46f84d70b31c151321188b", "NewDepositBlock", { token: TOKEN, amount: 77 })]),
  ).toEqual([]);
});

test("Fuel's ETH is scaled from 9 decimals, and a message without any is no transfer", async () => {
  const { event, read } = stream("fuel");
  const sent = (amount) =>
    event("0xaeb0c00d0125a8a788956ade4f4f12ead9f65ddf", "MessageSent", { sender: word(USER), amount });
  expect(await read([sent(0), sent(2)])).toMatchObject([{ from: USER, token: NATIVE, amount: 2_000_000_000n }]);
});

test("Sui's ETH deposits are scaled from 8 decimals, and its claims are not", async () => {
  const { event, read } = stream("suibridge");
  const BRIDGE = "0xda3bd1fe1973470312db04551b65f401bc8a92fd";
  const logs = [
    event(BRIDGE, "TokensDeposited", { tokenID: 2, suiAdjustedAmount: 3 }),
    event(BRIDGE, "TokensClaimed", { tokenID: 2, erc20AdjustedAmount: 3 }),
  ];
  expect(await read(logs)).toMatchObject([{ amount: 30_000_000_000n }, { amount: 3n }]);
});

test("Snowbridge counts ETH from its gateway, and a token only where it reaches the agent", async () => {
  const { event, read } = stream("snowbridge");
  const GATEWAY = "0x27ca963c279c93801941e1eb8799c23f407d68e7";
  const logs = [
    moved(TOKEN, USER, "0xd803472c47a87d7b63e888de53f03b4191b846a8", 1),
    event(GATEWAY, "TokenSent", { token: TOKEN, amount: 1 }),
    event(GATEWAY, "TokenSent", { token: NATIVE, amount: 2 }),
    event(GATEWAY, "OutboundMessageAccepted", { payload: { value: 3, relayerFee: 9 } }),
  ];
  expect(await read(logs)).toMatchObject([
    { token: TOKEN, amount: 1n },
    { token: NATIVE, amount: 2n },
    { token: NATIVE, amount: 3n },
  ]);
});

test("Hyperliquid counts only USDC", async () => {
  const paid = (token) => moved(token, USER, "0x2df1c51e09aecf9cacb7bc98cb1742757f163df7", 5);
  const USDC = "0xaf88d065e77c8cc2239327c5edb3a432268e5831";
  expect(await stream("hyperliquid", "arbitrum").read([paid(TOKEN), paid(USDC)])).toMatchObject([{ token: USDC }]);
});
