import { expect, test } from "@jest/globals";
import { at } from "./watches.js";

test.each([
  ["an address without its chain", "0x11", "addresses go by chain"],
  ["a list without its chain", ["0x11"], "addresses go by chain"],
  ["an address that is not set", { base: undefined }, "the address on base is undefined"],
  ["an address without quotes", { base: 0x11 }, "the address on base is number"],
])("%s is named as the mistake", (_, addresses, message) => {
  expect(() => at(addresses)).toThrow(message);
});
