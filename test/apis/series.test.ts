import { beforeAll, expect, test } from "@jest/globals";
import { DAY } from "../../src/model/time.js";
import { install, type Installation, TODAY } from "../api/installation.js";
import { address, hash } from "../api/samples.js";

/** Today is a Tuesday. */
const LAST_MONDAY = TODAY - 8 * DAY;
const message = (n: number, day: number, chain: string, isDeposit: boolean, farChain: string) => ({
  ...{ time: LAST_MONDAY + day * DAY, chain, isDeposit, farChain, messageKey: hash(n) },
  ...{ token: { address: "message" }, amount: 0n, usd: 0 },
});
const moved = (day: number, user: number, more = {}) => ({
  bridge: "polygon",
  time: LAST_MONDAY + day * DAY,
  from: address(user),
  ...more,
});

let api: Installation;
const values = async (query: string) =>
  (await api.get(`/v1/series?${query}`)).data.map((point) => Object.values(point).join(" ").replace("T00:00:00Z", ""));

beforeAll(async () => {
  api = await install([
    ...[moved(0, 1, { usd: 10.5 }), moved(0, 1, { countsAs: 4 }), moved(0, 2), moved(6, 1), moved(8, 3)],
    moved(6, 9, { isDeposit: false, to: address(1), usd: 3 }),
    moved(1, 8, { status: "reorged" }),
    ...[
      message(1, 0, "avax", true, "polygon"),
      message(1, 0, "avax", true, "polygon"),
      message(1, 1, "polygon", false, "avax"),
    ],
    ...[
      message(2, 6, "avax", true, "polygon"),
      message(3, 7, "avax", true, "polygon"),
      message(4, 0, "avax", false, hash(9)),
    ],
  ]);
});

test("counts and dollars are summed by week, and rows count as what they stand for", async () => {
  expect(await values("metric=transfers&bridge=polygon&interval=week")).toEqual(["2026-03-23 7 8", "2026-03-30 2 1"]);
  expect(await values("metric=net_usd&bridge=polygon&interval=month")).toEqual(["2026-03-01 31 -11.5"]);
});

test("active addresses are distinct in a day and averaged over the days that have begun, before and after the rollup", async () => {
  for (const query of ["", "&limit=10"]) {
    expect(await values(`metric=active_addresses&bridge=polygon&interval=week&groupBy=chain${query}`)).toEqual([
      "2026-03-23 7 ethereum 0.42857143",
      "2026-03-30 2 ethereum 0.5",
    ]);
    await api.rollUp();
  }
  expect(await values("metric=Active_Addresses&bridge=polygon&interval=month&aggregate=sum")).toEqual([
    "2026-03-01 31 4",
  ]);
});

test("a message counts once, by its source and destination, whichever of its ends were seen", async () => {
  const counts = async (query) =>
    (await api.get(`/v1/messages?${query}`)).data.map((row) => [
      row.time.slice(5, 10),
      row.source,
      row.destination,
      row.messages,
    ]);
  expect(await counts("interval=week")).toEqual([
    ["03-23", hash(9), "avax", 1],
    ["03-23", "avax", "polygon", 2],
    ["03-30", "avax", "polygon", 1],
  ]);
  expect((await counts("source=Avalanche")).map(([day]) => day)).toEqual(["03-23", "03-29", "03-30"]);
});

test("a window is widened to whole weeks, and pages join up", async () => {
  const path = "/v1/series?metric=transfers&interval=week&groupBy=bridge,chain&from=2026-03-25&to=2026-03-26";
  const first = await api.get(`${path}&limit=2`);
  const rest = await api.get(`${path}&limit=2&cursor=${first.nextCursor}`);
  expect([...first.data, ...rest.data].map(({ bridge, chain, value }) => `${bridge} ${chain} ${value}`)).toEqual([
    "ferry avax 4",
    "ferry polygon 1",
    "polygon ethereum 8",
  ]);
});

test.each([
  ["metric=users", "must be one of"],
  ["metric=usd&groupBy=source", "has no source"],
  ["metric=usd&from=2020-01-01", "at most 400 days"],
  ["metric=messages&source=nowhere", "no chain"],
])("%s is refused", async (query, words) => {
  const response = await api.request(`/v1/series?${query}`);
  expect([response.status, (await response.json()).message]).toEqual([400, expect.stringContaining(words)]);
});
