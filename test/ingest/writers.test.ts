import { expect, test } from "@jest/globals";
import { Ingest } from "../../src/ingest/ingest.js";
import { planRange } from "../../src/ingest/plans.js";
import { priceAwaited } from "../../src/ingest/pricing.js";
import { aggregate } from "../../src/ingest/rollups.js";
import { verifyStream } from "../../src/ingest/verify.js";
import { END_OF_TIME } from "../../src/model/time.js";
import { setPaused } from "../../src/store/control.js";
import { streamStatuses } from "../../src/store/status.js";
import { loadStream, raiseEpoch } from "../../src/store/streams.js";
import { ingestRig, PARTY, STREAM } from "../support/ingest.js";
import { eventually } from "../support/waiting.js";

const ALWAYS = { from: 0, to: END_OF_TIME };

/** A worker that has fetched a range, and then stands still. */
async function stalled(services, range, manner = {}) {
  const ingest = await Ingest.open(services, STREAM, manner);
  const fetched = await ingest.fetch(range, await ingest.source.poll());
  return () => ingest.commit(fetched);
}

test("workers that read overlapping ranges at once double no row", async () => {
  const { whole, servicesWith, read, expectExact } = await ingestRig({ maxRange: 100, delayMs: 10 });
  const ranges = [0, 0, 333, 900].map((offset) => ({ from: whole.from + offset, to: whole.to }));
  await Promise.all(ranges.map((range) => read({ range, using: servicesWith() })));
  await expectExact();
});

test("a write that was fetched before a reorg cannot overwrite newer work", async () => {
  const { chain, whole, services, servicesWith, read, expectExact } = await ingestRig({}, { blocks: 300 });
  const commitFirstRead = await stalled(services, whole);
  await read();
  const commitRepair = await stalled(services, whole, { isRepair: true });
  chain.reorg(40);
  await planRange(servicesWith(), PARTY, whole);
  await read({ using: servicesWith() });
  await expect(commitFirstRead()).rejects.toMatchObject({ kind: "outdated" });
  await expect(commitRepair()).rejects.toMatchObject({ kind: "outdated" });
  await expectExact();
});

test("a pause and a reindex each refuse the writes that are under way, but a repair runs while paused", async () => {
  const { sql, whole, services, read, expectExact } = await ingestRig({}, { blocks: 300 });
  const commit = await stalled(services, whole);
  await setPaused(sql, [STREAM], true, { by: "test" });
  await expect(commit()).rejects.toMatchObject({ kind: "paused" });
  await setPaused(sql, [STREAM], false, { by: "a test" });
  await raiseEpoch(sql, (await loadStream(sql, STREAM)).id);
  await expect(commit()).rejects.toMatchObject({ kind: "outdated" });
  expect(await sql`select from bridges.transfers`).toHaveLength(0);

  await setPaused(sql, [STREAM], true, { by: "test" });
  await read({ isRepair: true });
  await expectExact();
});

test("a reorg past finality is read again even outside the range being worked on, and is an incident", async () => {
  const { chain, sql, whole, servicesWith, read, expectExact } = await ingestRig({}, { blocks: 600 });
  await read();
  const before = await sql`select id from bridges.transfers where block_number <= ${chain.head - 200}`;
  chain.reorg(200);
  const using = servicesWith();
  const { todo } = await planRange(using, PARTY, { from: whole.to, to: whole.to });
  for (const range of todo) await read({ range, using });
  await expectExact();
  const standing = await sql`select id from bridges.transfers where status <> 'reorged'`;
  expect(standing).toEqual(expect.arrayContaining([...before]));
  expect([...(await sql`select kind, subject from bridges.incidents`)]).toEqual([
    { kind: "deep-reorg", subject: "celer on ethereum" },
  ]);
});

test("a reorg to a shorter chain takes the rows above the new head out of every total", async () => {
  const { chain, whole, servicesWith, read, truth, expectExact } = await ingestRig({}, { blocks: 600 });
  await read();
  chain.reorg(50);
  chain.mine(-20);
  const using = servicesWith();
  for (const range of (await planRange(using, PARTY, { from: whole.from, to: chain.head })).todo)
    await read({ range, using });
  await expectExact(
    truth().filter(({ block }) => block <= chain.head),
    whole.to - 64,
  );
});

test("transfers are stored while the price service is down, and get the same values as ever once it is back", async () => {
  const { coins, sql, services, read, truth, expectExact } = await ingestRig();
  coins.faults = { fail: 1 };
  await read();
  const count = truth().length;
  expect(await streamStatuses(sql)).toMatchObject([
    { transfers: count, unpriced: count, awaitingPricesSince: expect.any(Number) },
  ]);
  expect(await sql`select from bridges.prices`).toHaveLength(0);

  coins.faults = {};
  await eventually(async () => priceAwaited(services, await loadStream(sql, STREAM)));
  await expectExact();
  const unpriced = truth().filter(({ usd }) => usd === undefined).length;
  expect(await streamStatuses(sql)).toMatchObject([{ transfers: count, unpriced, awaitingPricesSince: null }]);
});

test("verify finds a gap and a wrong total; aggregate mends the total and builds address totals", async () => {
  const { sql, whole, services, read, truth, expectExact } = await ingestRig();
  const gap = { from: whole.from + 100, to: whole.from + 199 };
  await read({ range: { from: whole.from, to: gap.from - 1 } });
  await read({ range: { from: gap.to + 1, to: whole.to } });
  await sql`update bridges.hourly_volumes set usd = usd + 1 where period = '2025-07-01T01:00Z'`;
  const verdict = await verifyStream(services, STREAM, { samples: 0, blocks: whole });
  expect(verdict).toMatchObject({ gaps: [gap], daysChecked: 2, wrongDays: [Date.UTC(2025, 6, 1) / 1000] });

  expect(await aggregate(services, ALWAYS, {})).toEqual({ days: 2, mended: 1 });
  await read();
  expect(await aggregate(services, ALWAYS, { onlyChanged: true })).toEqual({ days: 1, mended: 0 });
  await expectExact();
  const [{ account }] = truth();
  const [{ count }] =
    await sql`select sum(transfers)::int as count from bridges.daily_addresses where bridges.spell(address) = ${account}`;
  expect(count).toBe(truth().filter((each) => each.account === account).length);
});
