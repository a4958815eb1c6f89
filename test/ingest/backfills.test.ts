import { expect, test } from "@jest/globals";
import across from "../../adapters/across.js";
import celer from "../../adapters/celer.js";
import circle from "../../adapters/circle.js";
import polygon from "../../adapters/polygon.js";
import { raiseAlerts } from "../../src/delivery/alerts.js";
import { readChunk } from "../../src/ingest/chunk.js";
import { estimate } from "../../src/ingest/estimate.js";
import { BackfillTab } from "../../src/ingest/tabs.js";
import { defineBridge } from "../../src/kit/bridge.js";
import { Fault } from "../../src/model/fault.js";
import { Registry } from "../../src/registry/registry.js";
import { bookSeconds } from "../../src/store/ceilings.js";
import { failingBackfills, findBackfills, openBackfill, openBudget, setBudget } from "../../src/store/backfills.js";
import { setFollowing, setPaused } from "../../src/store/control.js";
import { unresolvedIncidents } from "../../src/store/incidents.js";
import { loadStream, uncoverAbove } from "../../src/store/streams.js";
import { ingestRig, STREAM } from "../support/ingest.js";
import { startProvider } from "../support/provider.js";
import { eventually } from "../support/waiting.js";

const PARTY = { chain: "ethereum", bridges: ["across", "celer", "circle"] };
const total = (calls) => Object.values<number>(calls).reduce((sum, count) => sum + count, 0);

async function partyRig(faults = {}, options = {}) {
  const rig = await ingestRig(faults, options);
  const request = { ...PARTY, from: { block: rig.whole.from }, to: { block: rig.whole.to } };
  const number = await openBackfill(rig.sql, "backfill/test", request, "a test");
  const servicesWith = (settings = {}, bridges = [across, celer, circle]) =>
    Object.assign(rig.servicesWith(celer, settings), { registry: new Registry(bridges) });

  /** Chunk after chunk, as a workflow would ask. It returns the bridges that were left behind. */
  async function read({
    using = servicesWith(),
    budget = undefined,
    range = rig.whole,
    party = PARTY,
    bounds = range,
  } = {}) {
    if (budget) await setBudget(rig.sql, number, budget);
    let [{ from }, { bridges }, pace] = [range, party, undefined];
    while (from <= range.to) {
      const tab = new BackfillTab(using.sql, { number });
      const run = { signal: new AbortController().signal, report: () => undefined, tab };
      const order = { ...party, bridges, range: { from, to: range.to }, bounds, pace, isRepair: false };
      const done = await tab.run(() => readChunk(using, order, run));
      [from, pace, bridges] = [done.next, done.pace, bridges.filter((one) => !done.leftBehind.includes(one))];
    }
    return party.bridges.filter((one) => !bridges.includes(one));
  }
  const truthOf = (bridges) => rig.chain.truth(rig.whole.from, rig.whole.to).filter((t) => bridges.includes(t.bridge));
  const expectExact = (bridges = PARTY.bridges) => rig.expectExact(truthOf(bridges));
  const spent = async () => (await findBackfills(rig.sql, { number }))[0].calls;
  return { ...rig, request, servicesWith, read, truthOf, expectExact, spent };
}

test("three bridges take far fewer scans together than apart, and the backfill's count is the provider's", async () => {
  const [apart, together] = await Promise.all([partyRig({ maxRange: 50 }), partyRig({ maxRange: 50 })]);
  await Promise.all([
    ...PARTY.bridges.map((one) => apart.read({ party: { ...PARTY, bridges: [one] } })),
    together.read(),
  ]);
  await together.expectExact();
  expect(together.provider.calls.eth_getLogs).toBeLessThan(0.6 * apart.provider.calls.eth_getLogs);
  expect(await together.spent()).toBe(total(together.provider.calls));
});

test("bridges whose coverage differs each get only their own gaps", async () => {
  const { read, whole, expectExact } = await partyRig({ maxRange: 200 });
  await read({ party: { ...PARTY, bridges: ["celer"] }, range: { from: whole.from + 100, to: whole.from + 130 } });
  await read({ party: { ...PARTY, bridges: ["circle"] }, range: { from: whole.from + 120, to: whole.to - 7 } });
  await read();
  await expectExact();
});

test("a paused bridge and one that cannot be opened are left behind, and stop the scan only when alone", async () => {
  const { sql, read, servicesWith, expectExact } = await partyRig();
  const build = () => Promise.reject(new Fault("unavailable", "its registry does not answer"));
  const broken = defineBridge({ ...circle, watches: [{ kind: "deferred", chain: "ethereum", build }] });
  const using = servicesWith({}, [across, celer, broken]);
  await setPaused(sql, [{ bridge: "across", chain: "ethereum" }], true, { by: "a test" });
  expect(await read({ using })).toEqual(["across", "circle"]);
  await expectExact(["celer"]);
  await expect(read({ using, party: { ...PARTY, bridges: ["across"] } })).rejects.toMatchObject({ kind: "paused" });
  await expect(read({ using, party: { ...PARTY, bridges: ["circle"] } })).rejects.toThrow("its registry");
});

test("where the endpoint refuses one bridge's filter, the others are read without it", async () => {
  const { provider, read, servicesWith, expectExact } = await partyRig({}, { blocks: 100 });
  provider.faults = { needsAddress: true };
  const using = servicesWith({}, [across, celer, polygon]);
  expect(await read({ using, party: { ...PARTY, bridges: ["across", "celer", "polygon"] } })).toEqual(["polygon"]);
  await expectExact(["across", "celer"]);
});

test("what one bridge lost in a reorg, outside the backfill's range, is read for no other", async () => {
  const { sql, whole, read } = await partyRig();
  const [bounds, late] = [
    { from: whole.from, to: whole.from + 99 },
    { from: whole.to - 99, to: whole.to },
  ];
  await read({ party: { ...PARTY, bridges: ["celer"] }, range: late });
  await uncoverAbove(sql, (await loadStream(sql, STREAM)).id, late.from + 49);
  await read({ range: whole, bounds });
  const covered = async (bridge) => (await loadStream(sql, { ...STREAM, bridge })).covered;
  expect([await covered("celer"), await covered("circle")]).toEqual([[bounds, late], [bounds]]);
});

test("a budget that is given while a chunk runs stops it, and a larger one lets it go on", async () => {
  const { sql } = await partyRig();
  const tab = new BackfillTab(sql, { number: 1 });
  await tab.run(async () => {
    await setBudget(sql, 1, await openBudget(sql, 10));
    await eventually(() => expect(tab.charge(20, false)).rejects.toMatchObject({ kind: "budget-spent" }));
    await setBudget(sql, 1, await openBudget(sql, 100));
    await tab.charge(20, false);
  });
  expect(tab.left).toBe(80);
});

test("small budgets are never overrun, and add up to the whole range even where each block costs a call", async () => {
  const { sql, provider, read, expectExact } = await partyRig({ maxRange: 100, logTimes: "missing" }, { blocks: 600 });
  const outcomes = [];
  while (outcomes.at(-1) !== "done" && outcomes.length < 25) {
    const before = total(provider.calls);
    const run = read({ budget: await openBudget(sql, 120) });
    outcomes.push(
      await run.then(
        () => "done",
        ({ kind }) => kind,
      ),
    );
    expect(total(provider.calls) - before).toBeLessThanOrEqual(120);
  }
  expect(new Set(outcomes)).toEqual(new Set(["budget-spent", "done"]));
  await expectExact();
});

test("with an archive, a backfill makes no call to the followers' endpoint, and its failure names the setting", async () => {
  const { chain, sql, provider, whole, read, servicesWith, expectExact } = await partyRig();
  const archive = await startProvider(chain);
  const using = servicesWith({ ETHEREUM_ARCHIVE_RPC: archive.url });
  await read({ using });
  await expectExact();
  expect(provider.calls).toEqual({});
  await using.sources.of("ethereum").tip();
  expect(provider.calls.eth_chainId).toBe(2);

  archive.faults = { refuseKey: true };
  const older = { from: whole.from - 10, to: whole.from };
  await expect(read({ using, range: older })).rejects.toThrow("Check ETHEREUM_ARCHIVE_RPC");
  expect(await failingBackfills(sql, 0)).toMatchObject([{ number: 1, error: expect.stringMatching(/^misconfigured/) }]);
  await archive.close();
});

test("processes under one ceiling take turns: each booking waits for all that came before", async () => {
  const { sql } = await ingestRig();
  const waits = await Promise.all([100, 100, 100].map((seconds) => bookSeconds(sql, "ETHEREUM_RPC", seconds)));
  expect(waits.map((ms) => Math.round(ms / 100_000)).sort()).toEqual([0, 1, 2]);
  expect(await bookSeconds(sql, "BASE_RPC", 100)).toBe(0);
});

test("a ceiling books every call, and keeps batches to a fifth of it", async () => {
  const { sql, read, servicesWith, expectExact } = await partyRig({ maxBatch: 100, logTimes: "zero" }, { blocks: 100 });
  const using = servicesWith({ ETHEREUM_CALLS_PER_SECOND: " 200 " });
  await read({ using });
  await expectExact();
  expect(using.sources.setupOf(using.registry.chain("ethereum")).meter).toMatchObject({ mostBatch: 40, mostRate: 160 });
  expect([...(await sql`select name from bridges.ceilings`)]).toEqual([{ name: "ETHEREUM_RPC" }]);
});

test.each([
  ["a narrow range limit", { maxRange: 20 }],
  ["a wider one", { maxRange: 150 }],
  ["logs without times", { maxRange: 500, logTimes: "missing" }],
])("an estimate stores nothing, and is within half of the bill, with %s", async (_, faults) => {
  const { sql, provider, request, read, servicesWith, truthOf, spent } = await partyRig(faults, { blocks: 8000 });
  const guess = await estimate(servicesWith(), request);
  await eventually(() => expect(guess).toMatchObject({ left: 8001, callsSpent: total(provider.calls) }));
  expect([...(await sql`select from bridges.coverage`)]).toEqual([]);
  await read();
  const ratios = [guess.calls / (await spent()), guess.transfers / truthOf(PARTY.bridges).length];
  for (const ratio of ratios) expect(Math.abs(ratio - 1)).toBeLessThan(0.5);
  expect(guess.callsSpent).toBeLessThanOrEqual(Math.min(400, (await spent()) / 2));
  expect(await estimate(servicesWith(), request)).toMatchObject({ left: 0, calls: 0 });
});

test("an estimate does not take the calls that every step needs for the cost of its blocks", async () => {
  const { request, read, servicesWith, spent } = await partyRig({}, { blocks: 20_000 });
  const { calls } = await estimate(servicesWith(), request);
  await read();
  expect(calls).toBeLessThan(2 * (await spent()));
});

test("a spent archive raises an alert although the streams' followers do well, and a stored step ends it", async () => {
  const { sql, read, servicesWith } = await partyRig({}, { blocks: 50 });
  const using = servicesWith();
  const alerts = async () => {
    await raiseAlerts(sql, { ...using.settings, ALERT_AFTER_SECONDS: 0 });
    return (await unresolvedIncidents(sql)).filter(({ kind }) => kind === "backfill");
  };
  await setFollowing(sql, [STREAM], true);
  const spend = () => Promise.reject(new Fault("quota-spent", "monthly capacity exceeded."));
  await expect(new BackfillTab(sql, { number: 1 }).run(spend)).rejects.toThrow();
  expect(await alerts()).toMatchObject([
    {
      subject: "backfill 1 of across, celer, circle on ethereum",
      message: expect.stringMatching(/^quota-spent: monthly/),
    },
  ]);
  await read({ using });
  expect(await alerts()).toEqual([]);
});
