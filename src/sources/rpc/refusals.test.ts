import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Limit } from "./limit.js";
import { classify, Refusal } from "./refusals.js";

test.each([
  [200, { code: -32005, message: "query returned more than 10000 results" }, { reason: "results" }],
  [200, { code: -32005, message: "rate limit exceeded" }, { reason: "rate" }],
  [200, { code: -32005, message: "please limit the query to at most 1000 blocks" }, { reason: "range", stated: 1000 }],
  [
    200,
    { message: "invalid params", data: { why: "range 9009594 is bigger than range limit 2000" } },
    { reason: "range", stated: 2000 },
  ],
  [200, { message: "eth_getLogs range is too large, max is 1k blocks" }, { reason: "range", stated: 1000 }],
  [200, { message: "block range extends beyond current head block" }, { reason: "behind" }],
  [200, { message: "batch limit 20 exceeded" }, { reason: "batch", stated: 20 }],
  [403, { code: -32600, message: "Monthly capacity limit exceeded." }, { reason: "quota" }],
  [403, "<html>Forbidden</html>", { reason: "key" }],
  [403, { code: -1, message: "never seen before" }, { reason: "unknown" }],
  [429, "", { reason: "rate" }],
])("HTTP %i with %j is classified by its text first", (status, error, expected) => {
  expect(classify(error, status)).toEqual(expected);
});

const RECORDED = "../shared/reference/rpc-errors.json";
const KINDS = {
  "range-too-wide": ["too-wide"],
  "too-many-results": ["too-wide"],
  "rate-limited": ["throttled", "quota-spent"],
  "node-behind": ["not-there-yet"],
  "history-pruned": ["history-gone"],
  auth: ["misconfigured"],
  transient: ["unavailable"],
};

(existsSync(RECORDED) ? test : test.skip)(`providers' recorded errors are understood (needs ${RECORDED})`, () => {
  for (const { body, httpStatus, meaning, limit } of JSON.parse(readFileSync(RECORDED, "utf8"))) {
    const { reason, stated } = classify(body, httpStatus ?? 200);
    expect([body, KINDS[meaning].includes(new Refusal(reason, "").kind)]).toEqual([body, true]);
    if (meaning === "range-too-wide") expect([body, stated]).toEqual([body, limit]);
  }
});

/** Asks for as much as the limit allows, of something that takes `most`. Returns how often that was refused. */
function use(limit: Limit, most: number, times: number, stated?: number) {
  let refusals = 0;
  for (let i = 0; i < times; i++) {
    const size = Math.min(limit.value, 100_000);
    if (size <= most) limit.accepted(size);
    else {
      limit.refused(size, stated);
      refusals++;
    }
  }
  return refusals;
}

test("a limit that is never stated is found, and seldom probed", () => {
  const limit = new Limit();
  expect(use(limit, 1000, 1000)).toBeLessThan(15);
  expect(limit.value).toBeGreaterThan(666);
});

test("a stated limit costs one refusal, or two if it counts the blocks differently", () => {
  expect(use(new Limit(), 1000, 400, 1000)).toBe(1);
  expect(use(new Limit(), 999, 400, 1000)).toBe(2);
});

test("a limit grows back when it is lifted", () => {
  const limit = new Limit();
  use(limit, 10, 100, 10);
  use(limit, 50_000, 600);
  expect(limit.value).toBeGreaterThan(30_000);
});
