import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { redundant } from "./checkpoints.js";
import { gaps, union, within } from "./ranges.js";
import { cursorOf, rewound, unread } from "./stream.js";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const position = fc.integer({ min: 0, max: 60 });
const range = fc.record({ from: position, to: position });
const ranges = fc.array(range, { maxLength: 6 });
const ALL = Array.from({ length: 61 }, (_, i) => i);
const has = (list, at) => list.some(({ from, to }) => from <= at && at <= to);
const members = (list) => ALL.filter((at) => has(list, at));

test("a union holds the same positions, in ascending ranges that do not touch", () => {
  fc.assert(
    fc.property(ranges, (list) => {
      const merged = union(list);
      expect(members(merged)).toEqual(members(list));
      merged.forEach(({ from, to }, i) => expect(from <= to && from > (merged[i - 1]?.to ?? -2) + 1).toBe(true));
    }),
  );
});

test("what is within bounds and what is a gap split the bounds between them", () => {
  fc.assert(
    fc.property(range, ranges, (bounds, list) => {
      expect(members(within(bounds, list))).toEqual(members([bounds]).filter((at) => has(list, at)));
      expect(members(gaps(bounds, list))).toEqual(members([bounds]).filter((at) => !has(list, at)));
    }),
  );
});

test("a position is unread if it is uncovered, or final and unsettled", () => {
  fc.assert(
    fc.property(range, ranges, ranges, position, (bounds, covered, settled, finalized) => {
      const isUnread = (at) => !has(covered, at) || (at <= finalized && !has(settled, at));
      expect(members(unread({ covered, settled, seen: [] }, bounds, finalized))).toEqual(
        members([bounds]).filter(isUnread),
      );
    }),
  );
});

test("the cursor stops at the first gap, and what a rewind uncovered is still owed", () => {
  const covered = [
    { from: 10, to: 20 },
    { from: 30, to: 40 },
  ];
  expect([10, 20, 21, 35].map((from) => cursorOf(covered, from))).toEqual([20, 20, 20, 40]);
  expect(
    rewound(
      {
        covered,
        settled: [],
        seen: [
          { from: 10, to: 20 },
          { from: 30, to: 55 },
        ],
      },
      50,
    ),
  ).toEqual([{ from: 41, to: 50 }]);
});

test("after 20,000 blocks, checkpoints are few and a rewind goes about twice as deep as its fork", () => {
  let kept = [];
  for (let head = 0; head < 20_000; head++) {
    kept.unshift({ position: head, fingerprint: 0n });
    const dropped = redundant(kept);
    kept = kept.filter((checkpoint) => !dropped.includes(checkpoint));
  }
  expect(kept.length).toBeLessThan(32);
  expect(kept.at(-1).position).toBe(0);
  for (const depth of [1, 2, 7, 64, 300, 5000]) {
    expect(19_999 - kept.find(({ position }) => position <= 19_999 - depth).position).toBeLessThanOrEqual(2 * depth);
  }
});
