import { describe, expect, test } from "@jest/globals";
import { raiseAlerts } from "../../src/delivery/alerts.js";
import { VolumeWatch } from "../../src/delivery/volume-watch.js";
import { release, withhold } from "../../src/ingest/withholding.js";
import { Random } from "../../src/local/generated/random.js";
import { HOURS_JUDGED, isOneWhale, swingOf } from "../../src/model/swing.js";
import { DAY, HOUR, hourOf, isoOf, now } from "../../src/model/time.js";
import { extentOf } from "../../src/model/withholding.js";
import { log } from "../../src/runtime/log.js";
import { readSettings } from "../../src/runtime/settings.js";
import { setFollowFrom, setPaused } from "../../src/store/control.js";
import { unresolvedIncidents } from "../../src/store/incidents.js";
import { cover, loadStream, reportHead } from "../../src/store/streams.js";
import { ensureTokens } from "../../src/store/tokens.js";
import { append } from "../../src/store/write.js";
import { freshDatabase } from "../support/database.js";

log.level = "silent";
const BY = { by: "the test" };

describe("the rule", () => {
  const hours = (count, transfers, usd = 1000 * transfers) => Array(count).fill({ usd, transfers });
  const week = hours(HOURS_JUDGED, 20);
  const sparse = week.map((hour, i) => (i % 2 ? hour : { usd: 0, transfers: 0 }));

  test.each([
    ["a jump to eleven times the usual", [...week, ...hours(1, 20, 220_000)], { kind: "jump", hours: 1 }],
    ["a jump that has lasted a day", [...week, ...hours(24, 20, 220_000)], { kind: "jump" }],
    ["a jump after an older one", [...hours(5, 20, 1e9), ...week.slice(6), ...hours(1, 20, 220_000)], { kind: "jump" }],
    ["an empty hour of a busy stream", [...week, ...hours(1, 0)], { kind: "drop", hours: 1 }],
    ["values that shrank", [...week, ...hours(1, 20, 0.02)], { kind: "drop" }],
    ["six empty hours of a quieter stream", [...hours(200, 3), ...hours(6, 0)], { kind: "drop", hours: 6 }],
  ])("finds %s", (_, all, swing) => expect(swingOf(all.slice(-HOURS_JUDGED))).toMatchObject(swing));

  test.each([
    ["five times the usual", [...week, ...hours(1, 100)]],
    ["one empty hour of a quieter stream", [...hours(200, 3), ...hours(1, 0)]],
    ["a young stream", [...hours(200, 0), ...hours(90, 20), ...hours(1, 20, 1e9)]],
    ["a sparse stream", [...sparse, ...hours(1, 20, 1e9)]],
    ["a jump in small change", [...hours(200, 20, 5), ...hours(1, 20, 5000)]],
  ])("is quiet for %s", (_, all) => expect(swingOf(all.slice(-HOURS_JUDGED))).toBeUndefined());

  test.each([3, 30, 300])("is quiet through a month of heavy-tailed traffic at %i transfers an hour", (rate) => {
    const random = new Random(rate);
    const month = Array.from({ length: HOURS_JUDGED + 30 * 24 }, (_, hour) => {
      const mean = rate * (1 + 0.5 * Math.sin((2 * Math.PI * hour) / 24));
      const transfers = Math.max(0, Math.round(mean + Math.sqrt(mean) * random.normal()));
      const values = Array.from({ length: transfers }, () => 500 * Math.exp(2 * random.normal()));
      return { transfers, usd: values.reduce((a, b) => a + b, 0), largest: Math.max(0, ...values) };
    });
    const alerts = month.slice(HOURS_JUDGED).filter(({ largest }, i) => {
      const swing = swingOf(month.slice(i + 1, i + 1 + HOURS_JUDGED));
      return swing && !isOneWhale(swing, largest);
    });
    expect(alerts).toEqual([]);
  });
});

const STREAM = { bridge: "celer", chain: "ethereum" };

/** A followed stream whose blocks are seconds, with 12 transfers of $1,000 an hour for five days, and then `last`. */
async function streamEndingIn(last: number[], { hole = 0 } = {}) {
  const { sql } = await freshDatabase();
  // An even second, so that a tick of the clock cannot change which hour is judged.
  const head = 2 * Math.floor(now() / 2);
  const hour = hourOf(head - 10 * 60) - HOUR;
  const [{ id: tokenId }] = await ensureTokens(sql, "ethereum", [{ address: "0xaa", priceKey: "aa" }]);
  const usual = Array.from({ length: 5 * 24 * 12 }, (_, i) => [hour - 5 * DAY + 300 * i, 1000]);
  const rows = [...usual, ...last.map((usd, i) => [hour + 1800 + i, usd])].map(([time, usd]) => ({
    ...{ tokenId, value: BigInt(usd * 1e8) },
    transfer: { position: time, time, txHash: "0x01", origin: 0, ordinal: 0, isDeposit: true, amount: 1n, countsAs: 1 },
  }));
  const mark = { position: head, time: head, hash: `0x${"1".repeat(64)}` };
  for (const range of [
    { from: 0, to: hour - 1 },
    { from: hour + hole, to: head },
  ]) {
    const some = rows.filter(({ transfer: { time } }) => time >= range.from && time <= range.to);
    const reading = { range, quarantined: [], last: mark };
    await append(sql, {
      stream: await loadStream(sql, STREAM),
      reading,
      finalized: head - 100,
      rows: some,
      awaited: [],
    });
  }
  const { id } = await loadStream(sql, STREAM);
  await setFollowFrom(sql, id, hour + hole, head);
  await reportHead(sql, id, { ...mark, time: now() }, true);
  const watch = new VolumeWatch();
  async function alerts(volumes = watch) {
    await raiseAlerts(sql, readSettings({}), volumes);
    return (await unresolvedIncidents(sql)).map(({ kind, subject, message }) => `${kind} ${subject}: ${message}`);
  }
  return { sql, hour, head, alerts };
}

describe("the volume alert", () => {
  test("names the hour, the figures and the next command, outlasts a pause and a withholding, and then closes", async () => {
    const { sql, hour, alerts } = await streamEndingIn(Array(12).fill(50_000));
    const expected = [
      `volume celer on ethereum: jumped to $600,000 in 12 transfers in the hour from ${isoOf(hour)}; usual is $12,000 to $12,000. ` +
        `Top token: 0xaa. If it is wrong: bridgeflow withhold celer --chain ethereum --from ${isoOf(hour)}`,
    ];
    expect(await alerts()).toEqual(expected);
    await setPaused(sql, [STREAM], true, BY);
    expect(await alerts()).toEqual(expected);
    await setPaused(sql, [STREAM], false, { by: "a test" });
    const [{ id }] = await withhold(sql, [STREAM], extentOf({ time: hour }, undefined), BY);
    expect(await alerts()).toEqual(expected);
    await sql`update bridges.transfer_rows set usd_e8 = 1000e8`;
    await release(sql, [id], BY);
    expect(await alerts()).toEqual([]);
  });

  test("lets one whale pass, but not one absurd value", async () => {
    expect(await (await streamEndingIn([1000, 500_000])).alerts()).toEqual([]);
    expect(await (await streamEndingIn([1000, 9e9])).alerts()).toEqual([expect.stringContaining("jumped")]);
  });

  test("is quiet about a drop while the stream is paused, lagging or waiting for prices", async () => {
    const { sql, alerts } = await streamEndingIn([]);
    const fresh = () => alerts(new VolumeWatch());
    await setPaused(sql, [STREAM], true, BY);
    expect(await fresh()).toEqual([]);
    await setPaused(sql, [STREAM], false, { by: "a test" });
    await sql`update bridges.streams set head = head + 5000`;
    expect(await fresh()).toEqual([]);
    await sql`update bridges.streams set head = head - 5000`;
    await sql`insert into bridges.awaited_prices values (1, 1, now(), now() + interval '1 hour')`;
    expect(await fresh()).toEqual([]);
    await sql`delete from bridges.awaited_prices`;
    expect(await fresh()).toEqual([expect.stringMatching(/dropped to \$0 in 0 transfers .* bridgeflow verify celer/)]);
  });

  test("is quiet about an hour that is half read, or withheld", async () => {
    expect(await (await streamEndingIn([1], { hole: 1700 })).alerts()).toEqual([]);
    const { sql, hour, alerts } = await streamEndingIn(Array(12).fill(1000));
    await withhold(sql, [STREAM], extentOf({ time: hour }, undefined), BY);
    expect(await alerts()).toEqual([]);
  });
});

test("finality that stands still while the head goes on is told, until it moves", async () => {
  const { sql, head, alerts } = await streamEndingIn(Array(12).fill(1000));
  const read = async (to, finalized) =>
    cover(sql, await loadStream(sql, STREAM), { range: { from: head, to }, finalized });
  await sql`update bridges.streams set finalized_at = now() - interval '4 hours', head_time = now() - interval '4 hours'`;
  expect(await alerts()).toEqual([expect.stringContaining("old-head")]);
  await sql`update bridges.streams set head_time = now()`;
  await read(head + 1, head - 100);
  const expected = [
    expect.stringMatching(/^frozen-finality ethereum: .* for 4 h, and its head is 100 blocks on.* ETHEREUM_RPC/),
  ];
  expect(await alerts()).toEqual(expected);
  await setPaused(sql, [STREAM], true, BY);
  expect(await alerts()).toEqual(expected);
  await setPaused(sql, [STREAM], false, { by: "a test" });
  await read(head + 2, head - 99);
  expect(await alerts()).toEqual([]);
});
