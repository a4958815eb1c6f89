import { describe, expect, test } from "@jest/globals";
import { DAY, HOUR, now } from "../../model/time.js";
import { checkDescent, checkWork, PERIOD, targetOf } from "./headers.js";
import { NETWORKS } from "./networks.js";

const { mainnet, testnet, testnet4, signet } = NETWORKS;
const [LIMIT, HARD] = [0x1d00ffff, 0x1b040000];

const header = (height, bits, time = 600 * height) => ({
  height,
  bits,
  time,
  hash: height.toString(16).padStart(64, "0"),
  parent: (height - 1).toString(16).padStart(64, "0"),
});
const run = (from, count, bits, spacing = 600) =>
  Array.from({ length: count }, (_, i) => header(from + i, bits, 600 * from + spacing * i));

function follows(network, ancestors, bits, seconds = 600) {
  const { height, time } = ancestors.at(-1);
  try {
    checkDescent(network, ancestors, header(height + 1, bits, time + seconds));
    return true;
  } catch (error) {
    expect(error.message).toMatch(/easier target/);
    return false;
  }
}

test("a compact target is expanded, and a negative one is none", () => {
  expect([LIMIT, 0x03123456, 0x02123456, 0x1d80ffff].map(targetOf)).toEqual([0xffffn << 208n, 0x123456n, 0x1234n, 0n]);
});

describe("a header alone", () => {
  test.each([mainnet, testnet, testnet4, signet])("has no target past the limit of $name", (network) => {
    expect(() => checkWork(network, header(5, network.limitBits))).not.toThrow();
    expect(() => checkWork(network, header(5, network.limitBits + 0x01000000))).toThrow("easier target");
  });

  test("on mainnet cannot have 2009's target at a late height or time", () => {
    expect(() => checkWork(mainnet, header(900_000, LIMIT))).toThrow("easier target than mainnet allows");
    expect(() => checkWork(mainnet, header(5, LIMIT, now()))).toThrow("easier target than mainnet allows");
    expect(() => checkWork(mainnet, header(900_000, 0x170ed0eb))).not.toThrow();
  });

  test("has a hash that meets its target", () => {
    expect(() => checkWork(mainnet, { ...header(5, LIMIT), hash: `00000001${"0".repeat(56)}` })).toThrow("lacks proof");
  });

  test("is not from the future", () => {
    expect(() => checkWork(testnet, header(5, LIMIT, now() + 2 * HOUR))).not.toThrow();
    expect(() => checkWork(testnet, header(5, LIMIT, now() + 3 * HOUR))).toThrow("future");
  });
});

describe("on mainnet the target", () => {
  test("stays within a period, however late the block", () => {
    expect([HARD, HARD + 1, LIMIT].map((bits) => follows(mainnet, run(10, 1, HARD), bits, DAY))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("grows at most fourfold where the period's start is unknown", () => {
    const last = run(PERIOD - 1, 1, HARD);
    expect([0x1b100000, 0x1b100001].map((bits) => follows(mainnet, last, bits))).toEqual([true, false]);
  });

  test("follows the time that the period took, as at block 32256", () => {
    const period = run(30_240, PERIOD, LIMIT);
    [period[0].time, period.at(-1).time] = [1_261_130_161, 1_262_152_739];
    expect([0x1d00d86a, 0x1d00d86b].map((bits) => follows(mainnet, period, bits))).toEqual([true, false]);
  });

  test("need not shrink to less than a quarter", () => {
    const period = run(PERIOD, PERIOD, HARD, 1);
    expect([0x1b010000, 0x1b010001].map((bits) => follows(mainnet, period, bits))).toEqual([true, false]);
  });
});

describe("on testnet the target", () => {
  test("is the easiest only after more than 20 minutes", () => {
    expect([1200, 1201].map((seconds) => follows(testnet, run(10, 1, HARD), LIMIT, seconds))).toEqual([false, true]);
  });

  test("returns to what it was before the easy blocks", () => {
    const ancestors = [...run(10, 1, HARD), ...run(11, 3, LIMIT)];
    expect([HARD, LIMIT].map((bits) => follows(testnet, ancestors, bits))).toEqual([true, false]);
  });

  test("is reset by an easy last block of a period, but not on testnet4", () => {
    const ancestors = [...run(PERIOD - 2, 1, HARD), ...run(PERIOD - 1, 1, LIMIT)];
    expect([testnet, testnet4].map((network) => follows(network, ancestors, LIMIT))).toEqual([true, false]);
  });
});

test("a block is later than the median of the eleven before it", () => {
  const ancestors = run(10, 11, HARD);
  expect(() => checkDescent(mainnet, ancestors, header(21, HARD, 600 * 15))).toThrow("median");
  expect(() => checkDescent(mainnet, ancestors, header(21, HARD, 600 * 15 + 1))).not.toThrow();
});
