import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import mayan from "../../adapters/mayan.js";
import relay from "../../adapters/relay.js";
import { defineBridge, fromApi, instant, NATIVE, z } from "../../src/kit/index.js";
import { DAY, isoOf } from "../../src/model/time.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { NOW, readAll, relayApi } from "./doubles.js";

const SHARED = new URL("../../../shared/", import.meta.url);
const json = (path: string) => JSON.parse(readFileSync(new URL(path, SHARED), "utf8"));
const recorded = (name: string) => json(`corpus/apis/${name}.json`);
const withShared = existsSync(SHARED) ? describe : describe.skip;

withShared("the catalog (skipped without ../shared)", () => {
  test("all 98 active bridges are listed, under their ids", async () => {
    const files = readdirSync(new URL("reference/bridges/", SHARED));
    const active = files.map((file) => json(`reference/bridges/${file}`)).filter(({ retired }) => !retired);
    const listed = (await loadRegistry({})).bridges.map(({ id, name }) => `${id} ${name}`);
    expect(active).toHaveLength(98);
    expect(active.map(({ id, name }) => `${id} ${name}`).filter((bridge) => !listed.includes(bridge))).toEqual([]);
  });

  test.each(["relay", "mayan", "cashmere", "teleswap", "intersoon", "1sec"])("%s has all its chains", async (name) => {
    const { chains } = (await loadRegistry({})).bridge(name);
    const { coverage, chainsWithoutSource = [] } = json(`reference/bridges/${name}.json`);
    expect(chains.toSorted()).toEqual([...coverage[0].chains, ...chainsWithoutSource].sort());
  });
});

withShared("Relay's recorded requests (skipped without ../shared)", () => {
  /** The recordings have v2's shape and no transactions. This moves their fields as Relay's migration guide says. */
  function readAsV3(name: string) {
    const [{ data, ...request }] = recorded(name).requests;
    const { sender, recipient, currencyIn, currencyOut } = data.metadata;
    const txs = ({ currency }) => [{ chainId: currency.chainId, txHash: "not recorded" }];
    const route = { actual: { origin: { inputCurrency: currencyIn }, destination: { outputCurrency: currencyOut } } };
    const v3 = {
      createdAt: isoOf(NOW),
      ...request,
      sender,
      recipient,
      data: { route, inTxs: txs(currencyIn), outTxs: txs(currencyOut) },
    };
    const time = instant.parse(v3.createdAt);
    return readAll(relay, relayApi([v3]), time, time + 1);
  }

  test("10^16 wei go in, and 28,619 satoshis come out", async () => {
    expect((await readAsV3("relay-v2-eth-to-btc")).transfers).toMatchObject([
      { chain: "ethereum", isDeposit: true, token: NATIVE, amount: 10n ** 16n, farChain: "bitcoin" },
      {
        chain: "bitcoin",
        isDeposit: false,
        token: NATIVE,
        amount: 28_619n,
        to: "bc1qe7qlndxgfv76c0ulnfhh7j0vdwkqdkkl4yf9gm",
      },
    ]);
  });

  test("6 USDT at 18 decimals go in, and 74,432,990 units of WSOL come out", async () => {
    expect((await readAsV3("relay-v2-bsc-to-solana")).transfers).toMatchObject([
      { chain: "bsc", isDeposit: true, token: "0x55d398326f99059ff775485246999027b3197955", amount: 6n * 10n ** 18n },
      { chain: "solana", isDeposit: false, token: "So11111111111111111111111111111111111111112", amount: 74_432_990n },
    ]);
  });

  test.each(["relay-v2-eth-to-btc", "relay-v2-bsc-to-solana"])(
    "%s, in its retired shape, is a failure",
    async (name) => {
      await expect(readAll(relay, () => recorded(name), NOW, NOW + 1)).rejects.toThrow(/wrong shape/);
    },
  );
});

withShared("Mayan's recorded refund (skipped without ../shared)", () => {
  const read = (rows) => readAll(mayan, ({ offset }) => rows.slice(Number(offset)), NOW, NOW + 1);

  test("in the explorer's shape, which is not the list's, is a failure", async () => {
    await expect(read([recorded("mayan-refunded-excerpt")])).rejects.toThrow(/wrong shape/);
  });

  test("as a row of the list, brings nothing to Solana", async () => {
    const swap = recorded("mayan-refunded-excerpt");
    const row = {
      ...swap,
      ts: NOW,
      isDeposit: false,
      chain: swap.destChain,
      originChain: swap.sourceChain,
      amountUsd: 6,
    };
    expect((await read([row])).transfers).toEqual([]);
    expect((await read([{ ...row, clientStatus: "COMPLETED" }])).transfers).toMatchObject([{ chain: "solana" }]);
  });
});

// No built-in adapter reads Wormholescan. Its recordings are the only whole records, so they try the pager itself.
withShared("a user's adapter on Wormholescan's recorded operations (skipped without ../shared)", () => {
  const CHAINS = { 1: "solana", 2: "ethereum", 16: "moonbeam", 21: "sui" };
  const DECIMALS = { WETH: 18, SUI: 9, sUSDS: 18, prime: 6, WSOL: 9, DAI: 18 };
  const end = z.object({ chainId: z.number(), timestamp: instant, transaction: z.object({ txHash: z.string() }) });
  const operation = z.object({
    id: z.string(),
    content: z.object({
      payload: z.object({ amount: z.string().optional() }),
      standarizedProperties: z.object({ amount: z.string(), toAddress: z.string(), toChain: z.number() }),
    }),
    sourceChain: end,
    targetChain: end.optional(),
    data: z.object({ symbol: z.string() }),
  });
  const wormholescan = defineBridge({
    ...{ id: 10001, name: "scan", displayName: "Scan", url: "", icon: "" },
    watches: fromApi(Object.values(CHAINS), {
      ...{ name: "SCAN", path: "/operations", requestsAMinute: 60, settlesAfter: DAY, window: 100 * DAY },
      query: (window) => ({ ...window }),
      paging: { by: "offset", parameter: "offset" },
      page: z.object({ operations: z.array(operation) }).transform(({ operations }) => ({ records: operations })),
      identify: ({ id, sourceChain }) => ({ id, time: sourceChain.timestamp }),
      legs({ content: { payload, standarizedProperties: standard }, sourceChain, targetChain, data }) {
        const amount =
          BigInt(standard.amount || payload.amount) * 10n ** BigInt(Math.max(0, DECIMALS[data.symbol] - 8));
        const both = { token: data.symbol, amount, to: standard.toAddress };
        const leg = (at, isDeposit, far) =>
          at && {
            ...both,
            isDeposit,
            chain: CHAINS[at.chainId],
            time: at.timestamp,
            txHash: at.transaction.txHash,
            farChain: CHAINS[far] ?? String(far),
          };
        return [leg(sourceChain, true, standard.toChain), leg(targetChain, false, sourceChain.chainId)];
      },
    }),
  });

  test("pages of two, newest first, give each operation's ends and amount", async () => {
    const timeOf = ({ sourceChain }) => instant.parse(sourceChain.timestamp);
    const operations = readdirSync(new URL("corpus/apis/", SHARED))
      .filter((file) => file.startsWith("wormholescan-"))
      .map((file) => json(`corpus/apis/${file}`))
      .sort((a, b) => timeOf(b) - timeOf(a));
    const answer = ({ from, to, offset }) => ({
      operations: operations.filter((each) => timeOf(each) >= from && timeOf(each) < to).slice(+offset, +offset + 2),
    });
    const { transfers } = await readAll(wormholescan, answer, timeOf(operations.at(-1)), timeOf(operations[0]) + 1);
    const lines = transfers.map(
      (t) => `${t.token} ${t.amount} ${t.chain} ${t.isDeposit ? "to" : "from"} ${t.farChain}`,
    );
    expect(lines.sort()).toEqual([
      "DAI 1000000000000000000 ethereum to 73",
      "SUI 2001725111540 moonbeam to sui",
      "SUI 2001725111540 sui from moonbeam",
      "WETH 499500000000000000 ethereum to moonbeam",
      "WETH 499500000000000000 moonbeam from ethereum",
      "WSOL 69139731420 moonbeam to solana",
      "prime 100000 moonbeam from solana",
      "prime 100000 solana to moonbeam",
      "sUSDS 18704753340120000000000 ethereum from moonbeam",
      "sUSDS 18704753340120000000000 moonbeam to ethereum",
    ]);
    expect(transfers.find(({ chain }) => chain === "sui").to).toMatch(/^0x55e0970e/);
  });
});
