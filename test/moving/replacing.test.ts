import { describe, expect, jest, test } from "@jest/globals";
import relay from "../../adapters/relay.js";
import { Ingest } from "../../src/ingest/ingest.js";
import { priceAwaited } from "../../src/ingest/pricing.js";
import { verifyStream } from "../../src/ingest/verify.js";
import { release, withhold } from "../../src/ingest/withholding.js";
import { groupBy } from "../../src/model/collections.js";
import { contains } from "../../src/model/ranges.js";
import { DAY, dayOf, HOUR, hourOf, MINUTE } from "../../src/model/time.js";
import { extentOf } from "../../src/model/withholding.js";
import { Coins } from "../../src/prices/coins.js";
import { overrideToken } from "../../src/prices/overrides.js";
import { streamStatuses } from "../../src/store/status.js";
import { loadStream } from "../../src/store/streams.js";
import { ingestOf, NOW, relayApi, relayRequest, serveApi, settingsFor } from "../apis/doubles.js";
import { ingestRig, STREAM } from "../support/ingest.js";
import { expectTotalsToHold, oldDatabase, runImport } from "./support.js";

const BY = { by: "the test" };

/** The ways in which bridges-server may have stored a transfer. */
const STORED = {
  "with blocks and guessed times": ({ block, time }) => ({ tx_block: block, time: time - (block % 50) * MINUTE }),
  "with no blocks": ({ time }) => ({ tx_block: null, time }),
  "with no blocks and made-up hashes": ({ time, block }) => ({ tx_block: 0, time, tx_hash: `${block}_destination` }),
};

async function withHistory(stored, faults = {}) {
  const [rig, old] = await Promise.all([ingestRig(faults, { blocks: 900 }), oldDatabase()]);
  const rows = rig.truth().map((transfer) => {
    const { txHash, token, amount, isDeposit } = transfer;
    return { tx_hash: txHash, token, amount: String(amount), is_deposit: isDeposit, ...stored?.(transfer) };
  });
  if (stored) await old.add("celer", "ethereum", rows);
  const middle = { from: rig.whole.from + 300, to: rig.whole.from + 600 };
  const run = (order = {}) => runImport(rig.servicesWith(), old.url, order);

  /** Each transfer is there once: read where `range` has it, and else imported. */
  async function expectOnce(range) {
    const found = await rig.sql`select amount, is_imported from bridges.transfers`;
    expect(found.map(({ amount, isImported }) => `${amount} ${isImported}`).sort()).toEqual(
      rig
        .truth()
        .map(({ amount, block }) => `${amount} ${!contains(range, block)}`)
        .sort(),
    );
    await expectTotalsToHold(rig.sql);
  }
  return { ...rig, old, middle, run, expectOnce };
}

describe.each(Object.entries(STORED))("rows %s", (_, stored) => {
  test("give way to a backfill of their range, and to no other", async () => {
    const { run, read, middle, expectOnce, expectExact } = await withHistory(stored, { maxRange: 70 });
    await run();
    await read({ range: middle });
    await expectOnce(middle);
    await read();
    await expectExact();
    expect((await run()).transactions.imported).toBe(0);
  });

  test("are imported only around what was read before", async () => {
    const { run, read, middle, truth, expectOnce, expectExact } = await withHistory(stored);
    await read({ range: middle });
    const { transactions } = await run();
    expect(transactions.notNeeded).toBe(truth().filter(({ block }) => contains(middle, block)).length);
    await expectOnce(middle);
    await read({ isRepair: true });
    await expectExact();
  });

  test("are not doubled by backfills that run at the same time", async () => {
    const { run, read, whole, servicesWith, expectExact } = await withHistory(stored, { maxRange: 25, delayMs: 5 });
    const parts = [0, 1, 2].map((i) => ({
      from: whole.from + 301 * i,
      to: Math.min(whole.to, whole.from + 301 * i + 300),
    }));
    await Promise.all([run({ pageSize: 15 }), ...parts.map((range) => read({ range, using: servicesWith() }))]);
    await expectExact();
  });
});

test("a write that was fetched before the import began is refused, and read again", async () => {
  const { run, read, services, whole, expectExact } = await withHistory(STORED["with no blocks"]);
  const ingest = await Ingest.open(services, STREAM);
  const fetched = await ingest.fetch(whole, await ingest.source.poll());
  await run();
  await expect(ingest.commit(fetched)).rejects.toMatchObject({ kind: "outdated" });
  await read();
  await expectExact();
});

test("an endpoint that is down is asked about a token once, and not for every page", async () => {
  const { old, servicesWith, provider } = await withHistory(undefined);
  provider.faults = { refuseKey: true };
  await old.add("celer", "ethereum", Array(3).fill({ token: `0x${"77".repeat(20)}` }));
  const services = servicesWith();
  const describe = jest.spyOn(services.sources, "describe");
  expect((await runImport(services, old.url, { pageSize: 1 })).transactions.imported).toBe(3);
  expect(describe).toHaveBeenCalledTimes(1);
});

test("a range in which the chain has nothing drops what was imported there", async () => {
  const { sql, old, run, read, whole, truth } = await withHistory(undefined);
  const blocks = new Set(truth().map(({ block }) => block));
  const quiet = Array.from({ length: 900 }, (_, i) => whole.from + i).find((block) => !blocks.has(block));
  await old.add("celer", "ethereum", [{ tx_block: quiet }]);
  await run();
  await read({ range: { from: quiet, to: quiet } });
  expect([...(await sql`table bridges.transfers`), ...(await sql`table bridges.volumes`)]).toEqual([]);
});

test("rows with no block whose times are off are known by their hashes, whichever comes first", async () => {
  const early = ({ time }) => ({ tx_block: null, time: time - 5 * HOUR });
  const [before, after] = await Promise.all([withHistory(early), withHistory(early)]);
  await before.run();
  await Promise.all([before.read(), after.read()]);
  await after.run();
  await Promise.all([before.expectExact(), after.expectExact()]);
});

test("rows with no block wait for a later run if the times of what was read cannot be found", async () => {
  const { run, read, provider, middle, truth, expectOnce } = await withHistory(STORED["with no blocks"]);
  await read({ range: middle });
  provider.faults = { refuseKey: true };
  const { transactions, failures } = await run();
  expect(transactions).toMatchObject({ imported: 0, leftOut: [{ count: truth().length }] });
  expect(failures).toEqual([expect.stringContaining("celer on ethereum")]);
  provider.faults = {};
  await run();
  await expectOnce(middle);
});

test.each(["before", "after"])(
  "an hour's sums that come %s a backfill of that hour give way, and its neighbours' stay",
  async (when) => {
    const { sql, old, run, read, chain, truth } = await withHistory(undefined);
    const hours = groupBy(truth(), ({ time }) => hourOf(time));
    const [, hour] = hours.keys();
    await old.addHours(
      "celer",
      "ethereum",
      [...hours].map(([time, { length }]) => [time, 100, length, 0, 0]),
    );
    if (when === "before") await run();
    await read({ range: { from: chain.blockAt(hour - 1) + 1, to: chain.blockAt(hour + HOUR - 1) } });
    if (when === "after") await run();

    const found = await sql`
    select extract(epoch from date_trunc('hour', ts))::int as time, is_imported, sum(counts_as)::int
    from bridges.transfers group by 1, 2 order by 1`;
    expect(found.map(Object.values)).toEqual([...hours].map(([time, { length }]) => [time, time !== hour, length]));
    await expectTotalsToHold(sql);
  },
);

describe("an hour that is read in part", () => {
  const SUM = 1e9;

  /** The sums have the true counts, and more dollars than the transfers are worth. */
  async function withSums() {
    const it = await withHistory(undefined);
    const [, [hour, transfers]] = groupBy(it.truth(), ({ time }) => hourOf(time));
    const deposits = transfers.filter(({ isDeposit }) => isDeposit).length;
    await it.old.addHours("celer", "ethereum", [[hour, SUM, deposits, SUM, transfers.length - deposits]]);
    const after = (minutes) => it.chain.blockAt(hour + minutes * MINUTE - 1) + 1;
    async function expectKept() {
      const [totals] = await it.sql`
        select sum(deposit_usd)::float8 as deposited, sum(withdraw_usd)::float8 as withdrawn,
          sum(deposit_txs + withdraw_txs)::int as count from bridges.volumes`;
      expect(totals).toEqual({ deposited: SUM, withdrawn: SUM, count: transfers.length });
      await expectTotalsToHold(it.sql);
    }
    const readMinutes = (from, to, isRepair = false) =>
      it.read({ range: { from: after(from), to: after(to) - 1 }, isRepair });
    return { ...it, transfers, readMinutes, expectKept };
  }

  test.each(["before", "after"])("keeps the total of sums imported %s that, until all is read", async (when) => {
    const { sql, run, transfers, readMinutes, expectKept, expectExact } = await withSums();
    if (when === "before") await run();
    await readMinutes(20, 40);
    if (when === "after") await run();
    await expectKept();
    await readMinutes(0, 20);
    await readMinutes(10, 30, true);
    await expectKept();
    await readMinutes(40, 60);
    await expectExact(transfers);
    expect(await sql`table bridges.shrunken_sums`).toHaveLength(0);
  });

  test("keeps it through a withholding and an override", async () => {
    const { sql, services, coins, run, readMinutes, expectKept } = await withSums();
    await run();
    await withhold(sql, [STREAM], extentOf({ time: 0 }, undefined), BY);
    await readMinutes(0, 30);
    expect(await sql`table bridges.volumes`).toHaveLength(0);
    await release(sql, [1], BY);
    await expectKept();
    const [name] = await sql`select chain, token from bridges.transfers where usd_value > 0 and not is_imported`;
    await overrideToken(sql, new Coins(coins.url), name, { isBlocked: true }, BY);
    await priceAwaited(services, await loadStream(sql, STREAM));
    expect(await sql`select from bridges.transfers where token = ${name.token} and usd_value > 0`).toHaveLength(0);
    await expectKept();
  });

  test("counts only what was read once that is more than its sum", async () => {
    const { sql, old, run, readMinutes } = await withSums();
    await old.sql`update bridges.hourly_aggregated set total_deposited_usd = 0.01, total_deposit_txs = 1`;
    await run();
    await readMinutes(0, 50);
    const rest =
      await sql`select counts_as, usd_value::float8 from bridges.transfers where is_hourly_sum and is_deposit`;
    expect(rest.map(Object.values)).toEqual([[0, 0]]);
    await expectTotalsToHold(sql);
  });
});

test("a range that ends at a block withholds no row that has none, so its release leaves none behind", async () => {
  const { sql, run, read, whole, expectOnce } = await withHistory(STORED["with no blocks"]);
  const last = { from: whole.to - 50, to: whole.to };
  await withhold(sql, [STREAM], extentOf({ time: 0 }, { block: whole.from - 1 }), BY);
  await run();
  await read({ range: last });
  await release(sql, [1], BY);
  await expectOnce(last);
  expect(await sql`select from bridges.transfers where status = 'withheld'`).toHaveLength(0);
});

test("a followed stream announces what it reads and nothing that was imported, and a reorg spares that", async () => {
  const { sql, services, old, chain, run, read, whole, truth } = await withHistory(
    STORED["with blocks and guessed times"],
  );
  await old.add("celer", "ethereum", [{ tx_block: chain.head + 1000 }]);
  await read({ range: { from: whole.from, to: whole.from } });
  await sql`update bridges.streams set news_from = ${whole.from + 1}`;
  await run();
  expect(await sql`table bridges.outbox`).toHaveLength(0);

  await read();
  const events = await sql`select from bridges.outbox where type = 'transfer.created'`;
  expect(events).toHaveLength(truth().filter(({ block }) => block > whole.from).length);
  chain.reorg(5);
  const ingest = await Ingest.open(services, STREAM);
  await expect(ingest.checkFork(await ingest.source.poll())).rejects.toMatchObject({ kind: "outdated" });
  expect([...(await sql`select status from bridges.transfers where is_imported`)]).toEqual([{ status: "finalized" }]);
});

test("imported rows are withheld and released like any other, without an event, and replaced while withheld", async () => {
  const { sql, run, read, middle, expectOnce } = await withHistory(STORED["with blocks and guessed times"]);
  const withholdAll = () => withhold(sql, [STREAM], extentOf({ time: 0 }, undefined), BY);
  await loadStream(sql, STREAM);
  await sql`update bridges.streams set news_from = 0`;
  await withholdAll();
  await run();
  expect(await sql`table bridges.volumes`).toHaveLength(0);
  await release(sql, [1], BY);
  await expectOnce({ from: 0, to: 0 });
  await withholdAll();
  await read({ range: middle });
  expect([...(await sql`table bridges.outbox`), ...(await sql`table bridges.told`)]).toEqual([]);
  await release(sql, [2], BY);
  await expectOnce(middle);
});

test("verify and status see only what was read", async () => {
  const { sql, services, run, read, middle, whole, truth } = await withHistory(STORED["with blocks and guessed times"]);
  await run();
  expect(await streamStatuses(sql)).toMatchObject([
    { state: "idle", cursor: null, covered: [], transfers: truth().length },
  ]);
  await read({ range: middle });
  expect(await streamStatuses(sql)).toMatchObject([{ covered: [middle], gaps: [], transfers: truth().length }]);
  const verdict = await verifyStream(services, STREAM, { samples: 5, blocks: whole });
  expect(verdict).toMatchObject({ gaps: [], wrongDays: [], mismatches: [], blocksSampled: 301 });
});

test.each(["before", "after"])(
  "rows with blocks that come %s a backfill from an API give way by their times",
  async (when) => {
    const start = dayOf(NOW) - 10 * DAY;
    const times = Array.from({ length: 30 }, (_, i) => start + i * MINUTE);
    const api = await serveApi(relayApi(times.map((time, i) => relayRequest(i, time))));
    const [it, old] = await Promise.all([ingestOf(relay, settingsFor("RELAY", api.url)), oldDatabase()]);
    // It dates a payout by its own transaction, and the API lists it under its deposit's time.
    const payouts = times.map((time, i) => ({
      tx_hash: `out-${i}`,
      time: time + 3,
      tx_block: 100 + i,
      is_deposit: false,
    }));
    await old.add("relay", "base", payouts);

    if (when === "before") await runImport(it.services, old.url);
    await it.backfill("base", times[10], times[20] + 1);
    if (when === "after") await runImport(it.services, old.url);
    const found = await it.sql`select tx_hash, is_imported from bridges.transfers order by ts`;
    expect(found.map(Object.values)).toEqual(times.map((_, i) => [`out-${i}`, i < 10 || i > 20]));
    await expectTotalsToHold(it.sql);
  },
);
