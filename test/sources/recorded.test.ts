import { expect, test } from "@jest/globals";
import { nativeToScVal } from "@stellar/stellar-base";
import circle from "../../adapters/circle.js";
import ibc from "../../adapters/ibc.js";
import wormhole from "../../adapters/wormhole.js";
import { atSolana, solanaDeposit } from "../../src/kit/families/solana.js";
import { atStellar, paymentsAt, stellarDeposit, tokenTransfer } from "../../src/kit/families/stellar.js";
import { atSui, balancesAt, coinOf, suiDeposit } from "../../src/kit/families/sui.js";
import { spellTron, tron } from "../../src/kit/families/tron.js";
import { ANYWHERE, at, coinsAt, defineBridge, deposit, ERC20_TRANSFER, escrow, NATIVE } from "../../src/kit/index.js";
import { unique } from "../../src/model/collections.js";
import { eventsOf } from "../../src/sources/cosmos/events.js";
import { Transaction } from "../../src/sources/solana/transaction.js";
import { eventsInMeta } from "../../src/sources/stellar/events.js";
import { encodeLog } from "../adapters/support.js";
import { findIn, Node, readAll, sourceOf } from "./node.js";
import {
  describeRecorded,
  ibcTransactions,
  recorded,
  solanaTransaction,
  suiTransaction,
  tronLogs,
} from "./recordings.js";
import { comet, horizon, solana, stellarRpc, sui, tronHttp, tronRpc } from "./services.js";

// What shared/corpus/README.md says that a correct reader gets. Most of its labels are model-labelled.

const bridgeOf = (watches) => defineBridge({ id: 1, name: "test", displayName: "Test", url: "", icon: "", watches });
const amountsOf = ({ transfers }) => transfers.map(({ amount }) => amount);
const NOTHING = { transfers: [], quarantined: [] };

describeRecorded("Stellar", () => {
  const ACCOUNT = "GDKIJJIKXLOM2NRMPNQZUUYK24ZPVFC6426GZAEP3KUK6KEJLACCWNMX";
  const transfersAt = (contracts) =>
    bridgeOf(unique(contracts).map((contract) => atStellar(contract, stellarDeposit("transfer", tokenTransfer))));

  test("Horizon's page has 25 payments of lumens in 24 transactions, one beyond 2^53 stroops", async () => {
    const parent = recorded("stellar/horizon-transaction");
    const entries = recorded("stellar/horizon-payments")
      ._embedded.records.reverse()
      .map((payload) => ({
        position: Number(BigInt(payload.paging_token) >> 32n),
        txHash: payload.transaction_hash,
        payload: { ...payload, transaction: payload.transaction_hash === parent.hash ? parent : { memo: "other" } },
      }));
    expect(entries[0].payload.paging_token).toBe("99566434367078401");
    const bridge = bridgeOf(paymentsAt(ACCOUNT, (paid) => ({ ...paid, messageKey: paid.memo })));
    const source = sourceOf(await Node.start(horizon, entries, { pageSize: 10 }));
    const { transfers } = await readAll(source, bridge, { from: entries[0].position, to: 29_524_204 });

    expect(transfers.map(({ token }) => token)).toEqual(Array(25).fill(NATIVE));
    expect(unique(transfers.map(({ txHash }) => txHash))).toHaveLength(24);
    expect(transfers.at(-1)).toMatchObject({
      position: 29_524_204,
      time: 1_588_783_926,
      amount: 83_548_970_000_000n,
      isDeposit: true,
    });
    expect(amountsOf({ transfers })).toContain(375_649_330_500_000_000n);
    expect(transfers.filter(({ messageKey }) => !messageKey)).toMatchObject([
      { position: 27_569_463, txHash: parent.hash, isDeposit: false },
    ]);
  });

  test("two transfers share a transaction, and fee events are none", async () => {
    const [transfers, fees] = [recorded("stellar/getEvents-transfers"), recorded("stellar/getEvents-fees")];
    const found = await findIn(stellarRpc, transfersAt([fees.events[0].contractId]), [transfers, fees]);
    expect(found).toMatchObject({
      transfers: [
        { amount: 3_000_000_000n, ordinal: 0, from: expect.stringMatching(/^G/) },
        { amount: 42_558_863n, ordinal: 1, from: expect.stringMatching(/^C/) },
      ],
      quarantined: [],
    });
  });

  /** These two recordings hold XDR in its JSON form. */
  function scValOf(json) {
    const [[type, value]] = Object.entries(json);
    if (type === "map")
      return nativeToScVal(Object.fromEntries(value.map(({ key, val }) => [key.symbol, scValOf(val)])));
    return nativeToScVal(value, { type });
  }
  async function transfersIn(name) {
    const { transactionEventsJson: fees, contractEventsJson } = recorded(`stellar/${name}`).events;
    const events = [...fees.map(({ event }) => event), ...contractEventsJson.flat()]
      .filter(({ body }) => ["transfer", "fee"].includes(body.v0.topics[0].symbol))
      .map(({ contract_id: contractId, body: { v0 } }) => ({
        contractId,
        topic: v0.topics.map((topic) => scValOf(topic).toXDR("base64")),
        value: scValOf(v0.data).toXDR("base64"),
      }));
    return findIn(stellarRpc, transfersAt(events.map(({ contractId }) => contractId)), [{ events }]);
  }

  test("a swap has two hops of USDC and two of lumens, and its negative fee is no transfer", async () => {
    const found = await transfersIn("getTransaction-usdc");
    expect(amountsOf(found).sort()).toEqual([11_079_747_419n, 11_079_747_419n, 2_775_196_336n, 2_775_196_336n]);
    expect(found.quarantined).toEqual([]);
  });

  test("a transfer to a muxed account has its amount in a map", async () => {
    expect(amountsOf(await transfersIn("getTransaction-muxed"))).toEqual([1_000_000n]);
  });

  test("the meta of 50 transactions holds 73 transfers and 90 mints", () => {
    const events = recorded("stellar/rpc-transactions-xdr").records.flatMap(({ resultMetaXdr }) =>
      eventsInMeta(resultMetaXdr),
    );
    expect(["transfer", "mint"].map((name) => events.filter((event) => event.name === name).length)).toEqual([73, 90]);
  });
});

describeRecorded("Solana", () => {
  const USDC = "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v";
  const like = (start) => expect.stringMatching(`^${start}`);
  const everythingAt = (program) =>
    bridgeOf(
      atSolana(
        program,
        solanaDeposit({ name: "any", prefix: Buffer.of() }, (_, { moves }) => moves),
      ),
    );
  const movedBy = (program, name) => findIn(solana, everythingAt(program), [solanaTransaction(name)]);
  const JUPITER = "JUP6LkbZbjS1jKKwapdHNy74zcZ3tLUZoi5QNyVTaV4";

  test("a transfer reaches the owner of an account that had no balance before", async () => {
    expect((await movedBy("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA", "usdc-transfer")).transfers).toMatchObject([
      { token: USDC, amount: 100_000n, from: like("37BenM"), to: like("3UJQqK") },
    ]);
  });

  test("a program moves lamports in an inner instruction, and the payer is down by rent and fee too", async () => {
    const { transfers } = await movedBy("J88B7gmadHzTNGiy54c9Ms8BsEXNdB2fntFyhKpk3qoT", "chainflip-vault-swap");
    expect(transfers.at(-1)).toMatchObject({ token: NATIVE, amount: 150_000_000n, to: like("3tJ67q") });
    const tx = new Transaction(solanaTransaction("chainflip-vault-swap"), undefined);
    expect(tx.lamportsGained(tx.payer)).toBe(-152_709_200n);
  });

  test("a version 0 transaction's accounts run on through those that it loaded", async () => {
    const { transfers } = await movedBy(JUPITER, "swap-v0");
    expect(transfers.filter(({ from }) => from?.startsWith("5fmLrs"))[0]).toMatchObject({
      token: like("2b1kV6"),
      amount: 1_000_000n,
    });
    const gained = (party) =>
      transfers
        .filter((t) => t.token.startsWith("Es9vMF") && t[party]?.startsWith("5fmLrs"))
        .reduce((sum, t) => sum + t.amount, 0n);
    expect(gained("to") - gained("from")).toBe(999_932n);
  });

  test("a failed transaction moves nothing, whatever its instructions did", async () => {
    const failed = solanaTransaction("failed-swap");
    const bridge = everythingAt("TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA");
    expect(await findIn(solana, bridge, [failed])).toMatchObject(NOTHING);
    expect((await findIn(solana, bridge, [{ ...failed, meta: { ...failed.meta, err: null } }])).transfers).toHaveLength(
      4,
    );
  });

  test("CCTP is reached by an inner call, and burns from an account that is then closed", async () => {
    const raw = solanaTransaction("web3js-cctp-burn");
    const { transfers } = await findIn(solana, circle, [{ ...raw, blockTime: null }]);
    expect(transfers).toMatchObject([
      {
        isDeposit: true,
        token: USDC,
        from: like("9emSZv"),
        farChain: "arbitrum",
        to: like("0x[0-9a-f]{40}$"),
        messageKey: like("solana:\\d+$"),
      },
    ]);
    const [relayersFee] = (await movedBy("Awm2zSgzMGTRraAVjRvshqLehy7mJ2Qr3maURDsoDmwi", "web3js-cctp-burn")).transfers;
    expect(transfers[0].amount + relayersFee.amount).toBe(81_553_003_279n);
  });

  test("Mayan redeems once", async () => {
    expect(
      (await movedBy("FC4eXxkyrMPTjiYUpp4EAnkmwMbQyZ6NDCh1kfLn6vsf", "web3js-mayan-redeem")).transfers,
    ).toMatchObject([{ token: like("3NZ9JM"), amount: 60_000_000n, to: like("BSgCge") }]);
  });
});

describeRecorded("Sui", () => {
  test("Wormhole's message is the second event of a call to another package", async () => {
    expect((await findIn(sui, wormhole, [suiTransaction("wormhole-send")])).transfers).toMatchObject([
      {
        isDeposit: true,
        token: "0x5d4b302506645c37ff133b98c4b50a5ae14841659738d6d733d59d0d217a93bf::coin::COIN",
        amount: 5_000_000n,
        from: "0x39340b05c03ffdbdf372d77e188dd68e8f08e1ab4ed222eab5d2fcc020878e13",
        to: "0x57e173f3be02f5d436bcc07efac63a584d01e0a3",
        farChain: "bsc",
        messageKey: "21/104715",
      },
    ]);
  });

  test("a redemption takes its amount from the signed message, scaled up for a coin of 9 decimals", async () => {
    const token = "0xb231fcda8bbddb31f2ef02e6161444aec64a514e2c89279584ac9806ce9cf037::coin::COIN";
    const redeem = (decimals) => findIn(sui, wormhole, [suiTransaction("wormhole-redeem")], { [token]: decimals });
    const { transfers } = await redeem(6);
    const vaa = Buffer.from(recorded("sui/wormhole-redeem").transaction.data.transaction.inputs[1].value);
    const amount = vaa.readBigUInt64BE(vaa.length - 108);
    expect(transfers).toMatchObject([{ isDeposit: false, token, amount, farChain: "solana", messageKey: "1/610687" }]);
    expect(amountsOf(await redeem(9))).toEqual([10n * amount]);
  });

  test("a plain transfer shows only in balances, where the sender's rebate of gas is no payment", async () => {
    const tx = suiTransaction("token-transfer");
    const to = "0xf0e295b8e40b4d554f1f0e4ac78d79227f1921ccd3059d017d0225553384c781";
    const paid = {
      from: tx.sender,
      to,
      token: expect.stringMatching("^0xc0600061.*::coin::COIN$"),
      amount: 10_231_646n,
    };
    const { transfers } = await findIn(sui, bridgeOf([balancesAt(to), balancesAt(tx.sender)]), [tx]);
    expect(transfers).toMatchObject([
      { ...paid, isDeposit: true },
      { ...paid, isDeposit: false },
    ]);
    expect(await findIn(sui, wormhole, [tx])).toMatchObject(NOTHING);
  });

  test("events go by their type's package, not the called one's, and types in them lose their 0x", async () => {
    const [{ effects }] = recorded("sui/graphql-transactions-excerpt").data.transactions.nodes;
    const events = effects.events.nodes.map(({ contents }) => ({ type: contents.type.repr, json: contents.json }));
    const fee = suiDeposit("ReceiveRefFeeEvent", ({ json }) => ({
      token: coinOf(json.type_name),
      amount: BigInt(json.amount),
    }));
    const read = (address) => findIn(sui, bridgeOf(atSui(`${address}::partner`, fee)), [{ sender: "0x1", events }]);
    expect((await read(events[0].type.slice(0, 66))).transfers).toMatchObject([
      { token: "0xdba34672e30cb065b1f93e3ab55318768fd6fef66c15942c9f7cb846e2f900e7::usdc::USDC", amount: 18n },
    ]);
    expect(await read(effects.events.nodes[0].transactionModule.package.address)).toMatchObject(NOTHING);
  });
});

describeRecorded("Tron", () => {
  const USDT = "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t";

  test("8 of a swap's 21 logs are transfers, two of them of 2,916,449 USDT units", async () => {
    const any = deposit(ERC20_TRANSFER, ({ args, emitter }) => ({
      token: emitter,
      amount: args.value,
      from: args.from,
    }));
    const { transfers } = await findIn(tronRpc, bridgeOf(at({ tron: ANYWHERE }, any)), [tronLogs()]);
    expect([tronLogs().length, transfers.length]).toEqual([21, 8]);
    expect(transfers.filter(({ amount }) => amount === 2_916_449n).map(({ token }) => token)).toEqual([USDT, USDT]);
  });

  test("a transfer that a provider lists twice counts once, and every address keeps its spelling", async () => {
    // The recording's own wallet has its last letter changed, and fails its checksum.
    const wallet = "TM1zzNDZD2DPASbKcgdVoTYhfmYgtfwx9R";
    const rows = JSON.parse(JSON.stringify(recorded("tron/trongrid-trc20-page").data).replaceAll("fwx9D", "fwx9R"));
    const distinct = [...new Map(rows.map((row) => [row.transaction_id, row])).values()];
    const logOf = ({ token_info, from, to, value }) =>
      encodeLog(tron(token_info.address), ERC20_TRANSFER, { from: tron(from), to: tron(to), value });
    const entries = distinct.map((row, i) => ({
      position: 100 + i,
      txHash: `0x${row.transaction_id}`,
      payload: [logOf(row)],
    }));
    const repeating = {
      ...tronRpc,
      answer: async (node, request) => {
        const reply = await tronRpc.answer(node, request);
        return Array.isArray(reply)
          ? reply.flatMap((log) => (log.transactionHash.startsWith("0xc4052b52") ? [log, log] : log))
          : reply;
      },
    };
    const source = sourceOf(await Node.start(repeating, entries));
    const { transfers } = await readAll(source, bridgeOf(at({ tron: tron(wallet) }, escrow())), { from: 100, to: 120 });
    expect([rows.length, transfers.length]).toEqual([20, 19]);
    expect(transfers).toMatchObject(
      distinct.map(({ from, to, token_info }) => ({ from, to, token: token_info.address })),
    );
  });

  test("200,000,000 sun reach THORChain's vault with a memo, and leave no log", async () => {
    const vault = "TRsfEERvjCap9cAuZqmFc9FztLzgYnAy3C";
    const withMemo = (paid, { input }) => ({ ...paid, messageKey: Buffer.from(input.slice(2), "hex").toString() });
    const tx = recorded("tron/thorchain-deposit");
    const from = spellTron(tx.raw_data.contract[0].parameter.value.owner_address);
    const messageKey = expect.stringMatching("^=:TRON.USDT:");
    expect((await findIn(tronHttp, bridgeOf(coinsAt({ tron: tron(vault) }, withMemo)), [tx])).transfers).toMatchObject([
      { isDeposit: true, token: NATIVE, amount: 200_000_000n, from, to: vault, messageKey },
    ]);
  });
});

describeRecorded("IBC", () => {
  const legsIn = (name) => findIn(comet, ibc, ibcTransactions(name));

  test("a completed transfer is a deposit and a withdrawal under one key, whatever the token event says", async () => {
    const [sent, received, acknowledged] = await Promise.all(
      ["send", "recv", "ack"].map((step) => legsIn(`${step}-devnet`)),
    );
    const { denom } = eventsOf(ibcTransactions("recv-devnet")[0].events).find(
      ({ type }) => type === "denomination_trace",
    ).attributes;
    const transfer = {
      amount: 1234n,
      from: "cro10snhlvkpuc4xhq82uyg5ex2eezmmf5ed5tmqsv",
      to: "cro1dulwqgcdpemn8c34sjd92fxepz5p0sqpeevw7f",
      messageKey: "channel-0/channel-0/1/2-1023/0",
    };
    expect(sent.transfers).toMatchObject([{ ...transfer, isDeposit: true, token: "basecro" }]);
    expect(received.transfers).toMatchObject([{ ...transfer, isDeposit: false, token: denom }]);
    expect(acknowledged).toMatchObject(NOTHING);
  });

  test("a voucher that a contract sends home goes by the denom that the bank took", async () => {
    const { transfers } = await legsIn("send-from-evm");
    expect(transfers).toMatchObject([
      { amount: 1_000_000_000n, messageKey: expect.stringMatching("^channel-0/channel-129/28/") },
    ]);
    const banked = eventsOf(ibcTransactions("send-from-evm")[0].events).map(({ attributes }) => attributes.amount);
    expect(banked).toContain(`1000000000${transfers[0].token}`);
  });

  test("an error acknowledgement refunds the sender", async () => {
    expect((await legsIn("ack-error")).transfers).toMatchObject([
      {
        isDeposit: false,
        token: "basetcro",
        amount: 100_000_000n,
        to: "tcro1pdn2nsn9wesz6px3lcjsgmp8pefednzp3gmp3q",
        messageKey: "channel-3/channel-0/10/1-16794/1630030423261159012",
      },
    ]);
  });

  test.each([
    ["a packet that is answered with an error", "recv-error"],
    ["a packet that another relayer had delivered", "recv-no-token-event"],
    ["a success in plain attributes", "ack-plain-attributes"],
    ["a success that two relayers report", "ack-duplicates"],
    ["a timeout on which the bank paid nothing", "timeout"],
  ])("%s moves nothing", async (_, name) => {
    expect(await legsIn(name)).toMatchObject(NOTHING);
  });

  test("an error that two relayers report would refund once", async () => {
    const txs = ibcTransactions("ack-duplicates");
    const outcome = txs[7].events.findLast(({ type }) => type === "fungible_token_packet");
    outcome.attributes = [{ key: btoa("error"), value: btoa("failed") }];
    expect((await findIn(comet, ibc, txs)).transfers).toMatchObject([
      {
        amount: 99_793_967_500n,
        txHash: comet.hashOf(7),
        messageKey: expect.stringMatching("^channel-0/channel-44/933/"),
      },
    ]);
  });

  test("a timeout that two relayers report refunds once", async () => {
    const [repeat] = ibcTransactions("timeout");
    const refund = { refund_receiver: "tcro1user", refund_denom: "basetcro", refund_amount: "7" };
    const attributes = Object.entries(refund).map(([key, value]) => ({ key: btoa(key), value: btoa(value) }));
    const first = { events: repeat.events.toSpliced(-2, 0, { type: "timeout", attributes }) };
    expect((await findIn(comet, ibc, [first, repeat])).transfers).toMatchObject([
      { isDeposit: false, to: "tcro1user", amount: 7n, messageKey: "channel-3/channel-0/6/1-9625/1629970506606047053" },
    ]);
  });
});
