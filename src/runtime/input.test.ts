import { expect, test } from "@jest/globals";
import { explain, guardUrl, siteOf } from "./secrets.js";
import { readSettings, rpcSetting } from "./settings.js";
import { parseTime } from "./times.js";

const MARCH_1 = 1_772_323_200;

test.each([
  ["1772323200", 0],
  ["2026-03-01", 0],
  [" 2026/3/1 ", 0],
  ["2026-03-01T12:30Z", 45_000],
  ["2026-03-01t12:30:15.250z", 45_015],
  ["2026-03-01 12:30 UTC", 45_000],
  ["2026-03-01T05:45:00+05:45", 0],
  ["2026-02-28T16:00-0800", 0],
  ["NOW", 0],
  ["7d", -604_800],
  ["7 Days ago", -604_800],
  ["90m", -5400],
])("the time %j is read", (typed, offset) => {
  expect(parseTime(typed, MARCH_1)).toBe(MARCH_1 + offset);
});

test.each([
  ["01/02/2026", "may have the day or the month first"],
  ["2026-02-30", "is not on the calendar"],
  ["2026-03-01T25:00", "is not on the calendar"],
  ["1772323200000", "may be in milliseconds"],
  ["20260301", "may be a block or a date"],
  ["3 months", "is not a time"],
])("the time %j is refused", (typed, why) => {
  expect(() => parseTime(typed)).toThrow(why);
});

test("settings are trimmed, an empty one is unset, and endpoints are split", () => {
  const settings = readSettings({ PORT: " 8080\r", ADMIN_TOKEN: "", _0G_RPC: " http://a.test/x , https://b.test," });
  expect(settings).toMatchObject({ PORT: 8080, HOST: "127.0.0.1", COINS_API: "https://coins.llama.fi" });
  expect(settings.ADMIN_TOKEN).toBeUndefined();
  expect(settings.endpoints[rpcSetting("0g")]).toEqual(["http://a.test/x", "https://b.test"]);
});

test("a wrong setting is named, and its value is not shown", () => {
  const message = "ETHEREUM_RPC must be an http:// or https:// URL. Correct it in the environment or in .env.";
  expect(() => readSettings({ ETHEREUM_RPC: "wss://node.test/SECRETKEY" })).toThrow(new Error(message));
});

test("a key is kept out of errors, wherever in its URL it was", () => {
  const url = "https://user:pa%24s@0123abcd4567.eth.node.test/v2/PATHKEY_123?apikey=QUERYKEY456";
  guardUrl(url);
  expect(siteOf(url)).toBe("node.test");
  const error = new Error(`${url} refused\nPATHKEY_123, QUERYKEY456, pa$s and 0123abcd4567\0\x1b[31m`);
  expect(explain(error)).toBe("node.test refused …, …, … and … [31m");
});
