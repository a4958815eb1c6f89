import { describe, expect, test } from "@jest/globals";
import { nativeToScVal, StrKey, xdr } from "@stellar/stellar-base";
import allbridgeCore from "../../adapters/allbridge-core.js";
import allbridge from "../../adapters/allbridge.js";
import wanbridge from "../../adapters/wanbridge.js";
import { atSolana } from "../../src/kit/families/solana.js";
import { coinOf } from "../../src/kit/families/sui.js";
import { tron } from "../../src/kit/families/tron.js";
import { NATIVE } from "../../src/kit/index.js";
import { priceKeyOf } from "../../src/prices/valuation.js";
import { address, encodeLog, logWatchesOf, word } from "../adapters/support.js";
import { findIn, Node, sourceOf } from "./node.js";
import { horizon, stellarRpc, sui, tronRpc } from "./services.js";

// Bridges on Stellar, Sui and Tron, on events encoded from their contracts' source. There is no recording of them.

const FAR_USER = address("a1");

describe("on Stellar", () => {
  const USER = StrKey.encodeEd25519PublicKey(Buffer.alloc(32, 1));
  const USDC = "CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75";
  const POOL = "CAOTMWRKNMV5GWSVOMWCTCM5ZZFEQFUSWNLCZXA2KAXD4YG5A4DIPNFT";
  const BRIDGE = "CBQ6GW7QCFFE252QEVENUNG45KYHHBRO4IZIWFJOXEFANHPQUXX5NFWV";
  const ACCOUNT = "GALLBRBQHAPW5FOVXXHYWR6J4ZDAQ35BMSNADYGBW25VOUHUYRZM4XIL";

  function transaction(...given) {
    const ext = new xdr.ExtensionPoint(0);
    const parts = given.map(([contractId, name, value]) => ({
      contractId,
      topics: [xdr.ScVal.scvSymbol(name)],
      data: nativeToScVal(value),
    }));
    const events = parts.map(({ contractId, ...v0 }) => {
      const body = new xdr.ContractEventBody(0, new xdr.ContractEventV0(v0));
      return new xdr.ContractEvent({
        ext,
        contractId: StrKey.decodeContract(contractId),
        type: xdr.ContractEventType.contract(),
        body,
      });
    });
    const operations = [new xdr.OperationMetaV2({ ext, changes: [], events })];
    const meta = {
      ext,
      txChangesBefore: [],
      operations,
      txChangesAfter: [],
      sorobanMeta: null,
      events: [],
      diagnosticEvents: [],
    };
    return {
      events: parts.map(({ contractId, topics, data }) => ({
        contractId,
        topic: [topics[0].toXDR("base64")],
        value: data.toXDR("base64"),
      })),
      meta: new xdr.TransactionMeta(4, new xdr.TransactionMetaV4(meta)).toXDR("base64"),
    };
  }

  test("Allbridge Core's pool swaps count where its bridge sends or receives, and not for a swap within the chain", async () => {
    const sold = (amount) => [POOL, "SwappedToVUsd", { sender: USER, token: USDC, amount }];
    const bought = [POOL, "SwappedFromVUsd", { recipient: USER, token: USDC, amount: 60n }];
    const recipient = Buffer.from(word(FAR_USER).slice(2), "hex");
    const sent = [BRIDGE, "TokensSent", { recipient, nonce: 9n, destination_chain_id: 9 }];
    const { transfers } = await findIn(stellarRpc, allbridgeCore, [
      transaction(sold(40n), [BRIDGE, "Swapped", {}], sold(50n), [BRIDGE, "ReceiveFee", {}], sent),
      transaction(bought, [BRIDGE, "TokensReceived", { nonce: 8n }]),
    ]);
    expect(transfers.sort((a, b) => Number(a.amount - b.amount))).toMatchObject([
      { isDeposit: true, from: USER, to: FAR_USER, token: USDC, amount: 50n, farChain: "base", messageKey: "9" },
      { isDeposit: false, to: USER, token: USDC, amount: 60n, messageKey: "8" },
    ]);
  });

  test("Allbridge Classic's account is paid and pays in every kind of operation", async () => {
    const asset = { asset_type: "credit_alphanum12", asset_code: "aeUSDC", asset_issuer: ACCOUNT };
    const path = {
      type: "path_payment_strict_send",
      ...asset,
      source_asset_type: "native",
      source_amount: "0.0000003",
    };
    const { transfers, quarantined } = await findIn(horizon, allbridge, [
      { type: "payment", from: USER, to: ACCOUNT, ...asset, amount: "0.0000001" },
      { ...path, from: USER, to: ACCOUNT, amount: "0.0000002" },
      { ...path, from: ACCOUNT, to: USER, amount: "9" },
      { type: "create_account", funder: ACCOUNT, account: USER, starting_balance: "0.0000004" },
      {
        type: "invoke_host_function",
        asset_balance_changes: [{ type: "mint", to: USER, ...asset, amount: "0.0000005" }],
      },
      { type: "payment", from: USER, to: ACCOUNT, ...asset, amount: "9", transaction_successful: false },
    ]);
    const token = `aeUSDC:${ACCOUNT}`;
    expect(transfers.map(({ isDeposit, token, amount }) => [isDeposit, token, amount])).toEqual([
      [true, token, 1n],
      [true, token, 2n],
      [false, NATIVE, 3n],
      [false, NATIVE, 4n],
      [false, token, 5n],
    ]);
    expect(quarantined).toEqual([]);
  });

  test("an account's stream names the setting that it lacks", async () => {
    await expect(findIn(stellarRpc, allbridge, [])).rejects.toThrow("stellar has no endpoint. Set STELLAR_HORIZON.");
  });

  test("a token contract is asked for its decimals, and a classic asset has 7", async () => {
    const source = sourceOf(await Node.start(stellarRpc, []));
    expect(await source.describe(POOL)).toEqual({ symbol: "TEST", decimals: 7 });
    expect(await source.describe(`AQUA:${USER}`)).toEqual({ symbol: "AQUA", decimals: 7 });
  });
});

test("Allbridge Core on Sui takes a deposit's amount from the swap before it", async () => {
  const eventOf = (name, json) => ({
    type: `0x83d6f864a6b0f16898376b486699aa6321eb6466d1daf6a2e3764a51908fe99d::events::${name}`,
    json,
  });
  const [user, token] = [word(5), `${word(0xabc).slice(2)}::usdc::USDC`];
  const events = [
    eventOf("SwappedToVUsdEvent", { token, amount: "50" }),
    eventOf("TokensSentEvent", {
      token,
      vusd_amount: "1",
      sender: user,
      recipient: word(FAR_USER).slice(2),
      destination_chain_id: 9,
      nonce: "9",
    }),
    eventOf("TokensReceivedEvent", { token, amount: "60", recipient: user, nonce: "8" }),
  ];
  expect((await findIn(sui, allbridgeCore, [{ sender: user, events }])).transfers).toMatchObject([
    { isDeposit: true, from: user, to: FAR_USER, token: `0x${token}`, amount: 50n, farChain: "base", messageKey: "9" },
    { isDeposit: false, to: user, amount: 60n, messageKey: "8" },
  ]);
});

describe("on Tron", () => {
  const [USDT, USER] = ["TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t", "TRsfEERvjCap9cAuZqmFc9FztLzgYnAy3C"];
  const logOf = (bridge, name, args) => {
    const watch = logWatchesOf(bridge, "tron").find(({ rule }) => rule.abi.startsWith(`event ${name}(`));
    return encodeLog(watch.address, watch.rule.abi, args);
  };

  test("the user and the token are spelled T…, and a recipient on another chain is not", async () => {
    const sold = logOf(allbridgeCore, "SwappedToVUsd", { sender: tron(USER), token: tron(USDT), amount: 50 });
    const sent = logOf(allbridgeCore, "TokensSent", { recipient: word(FAR_USER) });
    expect((await findIn(tronRpc, allbridgeCore, [[sold, sent]])).transfers).toMatchObject([
      { from: USER, to: FAR_USER, token: USDT },
    ]);
  });

  test("a payout comes from the bridge's own T… address", async () => {
    const paid = logOf(wanbridge, "SmgReleaseLogger", { userAccount: tron(USER), tokenAccount: tron(USDT), value: 50 });
    expect((await findIn(tronRpc, wanbridge, [[paid]])).transfers).toMatchObject([
      { from: "TZ9grqg3LwBKiddGra3WGHPdddJz3tow8N", to: USER },
    ]);
  });

  test("a token is asked for its decimals under its hex address", async () => {
    expect(await sourceOf(await Node.start(tronRpc, [])).describe(USDT)).toEqual({ decimals: 6 });
  });
});

test("an address in the wrong case is refused where case matters", () => {
  expect(() => tron("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6T")).toThrow("fails its checksum");
  expect(() => atSolana("wormdtuj6awpnvk59vgqbdvgjmqbdtdgwgaqclbcgub")).toThrow("whose case matters");
});

test.each([
  ["solana", NATIVE, "coingecko:solana"],
  ["solana", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v", "solana:EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v"],
  ["stellar", "CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75", "coingecko:usd-coin"],
  ["sui", coinOf("0x2::sui::SUI"), "coingecko:sui"],
  ["sui", coinOf("0xB::eth::ETH"), `sui:${word(11)}::eth::ETH`],
  ["tron", NATIVE, "coingecko:tron"],
  ["tron", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t", "tron:TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"],
  ["cosmos_hub", "uatom", "coingecko:cosmos"],
  ["osmosis", "ibc/27394FB092D2ECCD56123C74F36E4C1F926001CEADA9CA97EA622B25F41E5EB2", "coingecko:cosmos"],
])("on %s, %s is priced as %s", (chain, token, key) => {
  expect(priceKeyOf(chain, token)).toBe(key);
});
