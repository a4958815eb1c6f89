import { expect, test } from "@jest/globals";
import { NATIVE } from "../model/transfer.js";
import { transferOf } from "./movements.js";

const PLACE = { position: 1, blockHash: undefined, time: 1, txHash: "0x1", origin: 0, ordinal: 0 };
const stored = (fields) => transferOf({ token: NATIVE, amount: 1n, ...fields }, true, PLACE);

test("an EVM address loses its checksum, and another chain's keeps its case", () => {
  const to = "TT3kgJohTQJNKDUWwTxtRDMHNNWNvNG3i4";
  expect(stored({ from: "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266", to })).toMatchObject({
    from: "0xf39fd6e51aad88f6f4ce6ab8827279cfffb92266",
    to,
  });
});

test.each([
  ["Ethereum", "ethereum"],
  ["avalanche", "avax"],
  ["Nowhere", "Nowhere"],
])("the far chain %s is stored as %s", (farChain, key) => {
  expect(stored({ farChain }).farChain).toBe(key);
});
