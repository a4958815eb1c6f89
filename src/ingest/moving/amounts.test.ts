import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { scaled } from "./amounts.js";

test.each([
  ["1000000", 0, 1_000_000n, false],
  [" 12 ", 0, 12n, false],
  ["1e+21", 0, 10n ** 21n, false],
  ["1.2345678901234568E22", 0, 12_345_678_901_234_568_000_000n, false],
  ["100.0", 0, 100n, false],
  ["2.5", 0, 3n, true],
  ["0x10", 0, 16n, false],
  ["1234.56", 8, 123_456_000_000n, false],
  [".5", 8, 50_000_000n, false],
  ["1.4e-8", 8, 1n, true],
])("%j with %i decimals is read exactly", (text, decimals, value, isRounded) => {
  expect(scaled(text, decimals)).toEqual({ value, isRounded });
});

test.each(["", ".", "-5", "NaN", "Infinity", "undefined", "[object Object]", "1,000", "1e9999", "9".repeat(401)])(
  "%j is no amount",
  (text) => expect(scaled(text, 0)).toBeUndefined(),
);

test("a whole number keeps every digit, wherever its point is put", () => {
  const holds = (value, places) => {
    const digits = String(value).padStart(places, "0");
    const cut = digits.length - places;
    expect(scaled(`${digits.slice(0, cut)}.${digits.slice(cut)}`, places)).toEqual({ value, isRounded: false });
  };
  fc.assert(fc.property(fc.bigInt(0n, 2n ** 256n), fc.nat(30), holds), { seed: 1 });
});
