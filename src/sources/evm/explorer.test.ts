import { inspect } from "node:util";
import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { address } from "../../../test/adapters/support.js";
import { KEY, startExplorer } from "../../../test/support/explorer.js";
import { coinsAt, defineBridge, NATIVE, on } from "../../kit/index.js";
import { findChain } from "../../model/chains.js";
import { readSettings } from "../../runtime/settings.js";
import { blindSpotOf, Explorers } from "./explorer.js";

const [WALLET, USER] = [address("b1"), address("a1")];
const watches = coinsAt({ base: WALLET });

let fake;
beforeEach(async () => void (fake = await startExplorer()));
afterEach(() => {
  fake.stop();
  jest.restoreAllMocks();
});

const settingsWith = (given = {}) =>
  readSettings({ ETHERSCAN_API: fake.url, ETHERSCAN_API_KEY: KEY, ETHERSCAN_CALLS_PER_SECOND: "1000", ...given });
const explorerWith = (given?) => new Explorers(settingsWith(given)).of(findChain("base"));
const amountsIn = async (from, to) => (await explorerWith().read(watches, from, to)).transfers.map((t) => t.amount);
const failure = (explorer = explorerWith()) => explorer.read(watches, 1, 9).catch((error) => error);
const upTo = (count) => Array.from({ length: count }, (_, i) => BigInt(i + 1));

test("coins in are deposits and coins out withdrawals, in any letter case", async () => {
  fake.add(5, USER, address("B1"), 10n ** 20n);
  fake.add(9, WALLET, USER, 2);
  fake.add(10, WALLET, USER, 3);
  expect((await explorerWith().read(watches, 5, 9)).transfers).toMatchObject([
    { isDeposit: true, token: NATIVE, amount: 10n ** 20n, from: USER, to: WALLET, position: 5, time: 1_700_000_005 },
    { isDeposit: false, amount: 2n, from: WALLET, to: USER, position: 9 },
  ]);
  expect(fake.queries.map(({ chainid }) => chainid)).toEqual(["8453", "8453"]);
});

test("failed, empty and self-addressed transactions move nothing", async () => {
  fake.add(1, USER, WALLET, 1, { isError: "1" });
  fake.add(1, USER, WALLET, 2, { txreceipt_status: "0" });
  fake.add(1, USER, WALLET, 0);
  fake.add(1, WALLET, WALLET, 3);
  fake.add(1, USER, WALLET, 4, { txreceipt_status: "" });
  expect(await amountsIn(1, 1)).toEqual([4n]);
});

test("a transaction on which the adapter throws is quarantined", async () => {
  fake.add(1, USER, WALLET, 1);
  const throwing = coinsAt({ base: WALLET }, () => {
    throw new Error("no");
  });
  expect(await explorerWith().read(throwing, 1, 1)).toMatchObject({ transfers: [], quarantined: [{ error: "no" }] });
});

describe("paging finds each transaction once", () => {
  test.each([
    ["past the window of 10,000", 10_500, 7, 1000],
    ["where a block fills several pages", 5000, 2500, 1000],
    ["where a block fills exactly one page", 2000, 1000, 1000],
    ["where replies are cut short at 100", 700, 250, 100],
  ])("%s", async (_, count, perBlock, cap) => {
    fake.cap = cap;
    for (let i = 0; i < count; i++) fake.add(1 + Math.floor(i / perBlock), USER, WALLET, i + 1);
    expect(await amountsIn(1, 2000)).toEqual(upTo(count));
  });

  test("or fails, where one block outgrows the window", async () => {
    for (let i = 0; i <= 10_000; i++) fake.add(3, USER, WALLET, 1);
    expect((await failure()).message).toContain("cannot list all of block 3");
  });
});

describe("an explorer that lags", () => {
  test("fails the range until it has a later block", async () => {
    fake.add(9, USER, WALLET, 1);
    const explorer = explorerWith();
    for (fake.indexed of [8, 9]) expect(await failure(explorer)).toMatchObject({ kind: "not-there-yet" });
    fake.indexed = 10;
    expect((await explorer.read(watches, 1, 9)).transfers).toHaveLength(1);
  });

  test("is asked for its head once in 30 s, and less often as addresses add up", async () => {
    let clock = Date.now();
    jest.spyOn(Date, "now").mockImplementation(() => clock);
    const explorer = explorerWith({ ETHERSCAN_CALLS_PER_SECOND: "100000" });
    const pollsIn = async (seconds) => {
      fake.queries.length = 0;
      for (let i = 0; i < seconds; i++, clock += 1000) await Promise.all([explorer.head(), explorer.head()]);
      return fake.queries.length;
    };
    expect(await pollsIn(300)).toBe(10);
    await explorer.read(coinsAt({ base: upTo(49).map((n) => address(String(n).padStart(2, "0"))) }), 1, 2);
    expect(await pollsIn(300)).toBe(3);
  });
});

describe("errors", () => {
  test("a rate limit is waited out", async () => {
    fake.add(1, USER, WALLET, 1);
    fake.mishaps = ["Max calls per sec rate limit reached (3/sec)", [429, ""]];
    expect(await amountsIn(1, 1)).toEqual([1n]);
  });

  test.each([
    ["Max rate limit reached, please use API Key for higher rate limit", "throttled"],
    ["Max daily rate limit reached. 100000 (100%) of 100000 day/limit", "quota-spent"],
    ["Free API access is not supported for this chain. Please upgrade your api plan", "misconfigured"],
    ["Query Timeout occured. Please select a smaller result dataset", "too-wide"],
    ["Unexpected error, timeout or server too busy", "unavailable"],
    [[502, "<html>"], "unavailable"],
    [[200, `{"status":"1","message":"OK","result":[{"hash":7}]}`], "unavailable"],
    [[200, `{"status":"0","message":"NOTOK","result":[]}`], "unavailable"],
  ])("%j is never an empty range", async (mishap, kind) => {
    fake.mishaps = Array(9).fill(mishap);
    expect(await failure()).toMatchObject({ name: "Fault", kind });
  });

  test("a refused key is not repeated, though the explorer repeats it", async () => {
    const error = await failure(explorerWith({ ETHERSCAN_API_KEY: "WRONGKEY123" }));
    expect(error).toMatchObject({ kind: "misconfigured", message: expect.stringContaining("Check ETHERSCAN_API_KEY") });
    expect(inspect(error)).not.toContain("WRONGKEY123");
  });

  test("an outage does not show the key", async () => {
    fake.stop();
    const error = await failure();
    expect(error).toMatchObject({ kind: "unavailable", message: expect.stringContaining("ECONNREFUSED") });
    expect(inspect(error)).not.toContain(KEY);
  });
});

describe("settings", () => {
  test("a chain's own explorer does not get Etherscan's key", async () => {
    const own = await startExplorer();
    await failure(explorerWith({ BASE_EXPLORER_API: `${own.url}?token=mine` })).finally(own.stop);
    expect(own.queries).toMatchObject([{ token: "mine" }]);
    expect(own.queries[0]).not.toHaveProperty("apikey");
    expect(fake.queries).toEqual([]);
  });

  test.each([
    ["base", {}, undefined],
    ["base", { ETHERSCAN_API_KEY: " " }, "ETHERSCAN_API_KEY"],
    ["base", { BASE_EXPLORER_API: "None" }, "BASE_EXPLORER_API"],
    ["merlin", {}, "MERLIN_EXPLORER_API"],
    ["polygon", { ETHERSCAN_API_KEY: "" }, undefined],
  ])("a stream on %s with %j lacks %s", (chain, given, setting) => {
    const bridge = defineBridge({ displayName: "B", watches: coinsAt(on(["base", "merlin"], WALLET)) });
    expect(blindSpotOf(bridge, findChain(chain), settingsWith(given))?.split(" ").at(-1)).toBe(setting);
  });

  test("an explorer that is no URL is refused by its setting's name", () => {
    expect(() => settingsWith({ BASE_EXPLORER_API: "basescan.org" })).toThrow(/^BASE_EXPLORER_API must be/);
  });
});
