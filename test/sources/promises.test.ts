import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { defineBridge } from "../../src/kit/index.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { positionAt } from "../../src/sources/search.js";
import { temporaryFolder } from "../support/servers.js";
import { CASES as WITH_EVENTS, OWN_BRIDGES, PLAIN_CASES, plant, RANGE, rowsOf } from "./cases.js";
import { readAll, sourceOf, timeOf, URL_KEY } from "./node.js";
import { describeRecorded } from "./recordings.js";

const CASES = [...WITH_EVENTS, ...PLAIN_CASES];

let registry;
beforeAll(async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "own.js"), OWN_BRIDGES);
  registry = await loadRegistry({ BRIDGES_DIR: folder });
  rmSync(folder, { recursive: true });
});

/** Each test runs for all the services at once, as most of its time is a backoff. */
const forEachService = (check) => async () => {
  const attempt = async (each) => {
    const bridge = registry.bridge(each.bridge);
    const read = (...nodes) => readAll(sourceOf(...nodes), bridge, RANGE);
    await check({ ...each, bridge, read, start: (changes) => plant(each, changes) });
  };
  const outcomes = await Promise.allSettled(CASES.map(attempt));
  const failures = outcomes.flatMap(({ reason }, i) => (reason ? `${CASES[i].name}: ${reason.stack}` : []));
  expect(failures.join("\n\n")).toBe("");
};

describeRecorded("Stellar RPC, Horizon, Solana, Sui, Tron, IBC and plain payments each", () => {
  test(
    "read a range to its very ends, through full and empty pages, with its blocks' times",
    forEachService(async ({ start, read }) => {
      const { node, rows } = await start();
      const { transfers, quarantined } = await read(node);
      expect([rowsOf(transfers), quarantined]).toEqual([rows, []]);
      expect(transfers.map(({ time }) => time)).toEqual(transfers.map(({ position }) => timeOf(position)));
      expect(node.listed.length).toBeGreaterThan(3);
    }),
  );

  test(
    "read the same when the range ends at the head",
    forEachService(async ({ start, read }) => {
      const { node, rows } = await start({ head: RANGE.to });
      expect(rowsOf((await read(node)).transfers)).toEqual(rows);
    }),
  );

  test(
    "wait out throttling in mid-walk",
    forEachService(async ({ start, bridge }) => {
      const { node, rows } = await start({ throttleEvery: 5 });
      const { transfers } = await readAll(sourceOf(node), bridge, { ...RANGE, to: RANGE.from + 10 });
      expect(rowsOf(transfers)).toEqual(rows.filter((row) => parseInt(row) <= RANGE.from + 10));
      expect(node.throttled).toBeGreaterThan(0);
    }),
  );

  test.concurrent.each([
    ["has pruned the start of the range", { oldest: RANGE.from + 100 }, "history-gone"],
    ["has pruned all of it", { oldest: RANGE.to + 50 }, "history-gone"],
    ["lags", { head: RANGE.to - 1 }, "not-there-yet"],
    ["answers 200 with the wrong shape", { isGarbling: true }, "unavailable"],
    ["is on another network", { network: "11111111" }, "misconfigured"],
  ])("fail on a node that %s, and take the next", (_, changes, kind) =>
    forEachService(async ({ start, read }) => {
      const [{ node: bad }, { node: good, rows }] = [await start(changes), await start()];
      const [error, found] = await Promise.all([read(bad).catch((fault) => fault), read(bad, good)]);
      expect(error).toMatchObject({ name: "Fault", kind, message: expect.not.stringContaining(URL_KEY) });
      expect(rowsOf(found.transfers)).toEqual(rows);
    })(),
  );

  test(
    "quarantine what a rule cannot map, and go on",
    forEachService(async ({ start, bridge }) => {
      const { node, rows } = await start();
      let calls = 0;
      const failingOnce = (map) => (event) => {
        if (calls++ === 0) throw new Error("no such token");
        return map(event);
      };
      const watches = bridge.watches.map((watch) =>
        watch.rule
          ? { ...watch, rule: { ...watch.rule, map: failingOnce(watch.rule.map) } }
          : { ...watch, map: failingOnce(watch.map), adjust: failingOnce(watch.adjust) },
      );
      const { transfers, quarantined } = await readAll(sourceOf(node), defineBridge({ ...bridge, watches }), RANGE);
      expect(quarantined).toMatchObject([{ position: RANGE.from, error: "no such token", raw: expect.any(Object) }]);
      expect(transfers).toHaveLength(rows.length - 1);
    }),
  );

  describe("find", () => {
    test(
      "the block of a time that lies just inside a pruned node's history",
      forEachService(async ({ start }) => {
        const source = sourceOf((await start({ oldest: RANGE.from })).node);
        const { head } = await source.tip();
        expect(await positionAt(source, timeOf(RANGE.from + 5), head)).toBe(RANGE.from + 5);
      }),
    );

    test(
      "no block for a time before a pruned node's history",
      forEachService(async ({ start, service }) => {
        const source = sourceOf((await start({ oldest: RANGE.from })).node);
        const search = positionAt(source, timeOf(RANGE.from - 5), (await source.tip()).head).catch(({ kind }) => kind);
        // Tron's node keeps its headers.
        expect(await search).toBe(service.chain === "tron" ? RANGE.from - 5 : "history-gone");
      }),
    );

    test(
      "the block of a transaction, and none for an unknown one",
      forEachService(async ({ start, service }) => {
        const source = sourceOf((await start()).node);
        const typed = (hash) => (/^[\da-f]{64}$/i.test(hash) ? `0x${hash.toLowerCase()}` : hash);
        const located = [1, 99].map((number) => source.locate(typed(service.hashOf(number))));
        expect(await Promise.all(located)).toEqual([RANGE.from, undefined]);
      }),
    );
  });
});
