import { expect, test } from "@jest/globals";
import { fingerprintOf } from "./checkpoints.js";
import { compare, fingerprintsIn } from "./compare.js";

const [HASH, RIVAL] = [`0x${"a".repeat(64)}`, `0x${"b".repeat(64)}`];

const found = (changes = {}) => ({
  ...{ position: 5, blockHash: HASH, time: 100, txHash: "0x01", origin: 7, ordinal: 0 },
  ...{ isDeposit: true, token: "0xaa", amount: 1n, from: "0xab", countsAs: 1 },
  ...changes,
});
const stored = (id, changes = {}) => ({ ...found(changes), id, fingerprint: fingerprintOf(HASH) });

function differences(rows, findings, { hash = HASH, origins = [7] } = {}) {
  const all = { transfers: [], passed: [], quarantined: [], ...findings };
  const fingerprints = new Map([[5, fingerprintOf(hash)], ...fingerprintsIn(all)]);
  const { added, reorged, dropped } = compare(rows, { findings: all, fingerprints, origins: new Set(origins) });
  return {
    added: added.map(({ amount }) => amount),
    reorged: reorged.map(({ id }) => id),
    dropped: dropped.map(({ id }) => id),
  };
}

const NONE = { added: [], reorged: [], dropped: [] };

test("the same transfers in another order and letter case change nothing", () => {
  const rows = [stored("1"), stored("2", { ordinal: 1, amount: 2n })];
  expect(differences(rows, { transfers: [found({ amount: 2n }), found({ ordinal: 1, from: "0xAB" })] })).toEqual(NONE);
});

test("a second, equal transfer in the transaction is added once", () => {
  expect(differences([stored("1")], { transfers: [found(), found({ ordinal: 1 })] })).toEqual({ ...NONE, added: [1n] });
});

test("an empty reading of the same block erases nothing", () => {
  expect(differences([stored("1")], {})).toEqual(NONE);
});

test("a transaction that is seen only in part stays as it is stored", () => {
  const rows = [stored("1"), stored("2", { ordinal: 1 })];
  expect(differences(rows, { transfers: [found({ amount: 9n })] })).toEqual(NONE);
});

test("a replaced block reorgs its rows, also where the transaction is in the new one too", () => {
  expect(differences([stored("1")], {}, { hash: RIVAL })).toEqual({ ...NONE, reorged: ["1"] });
  expect(differences([stored("1")], { transfers: [found({ blockHash: RIVAL })] })).toEqual({
    ...NONE,
    added: [1n],
    reorged: ["1"],
  });
});

test("a corrected adapter replaces a row, or drops it if the log is no transfer after all", () => {
  expect(differences([stored("1")], { transfers: [found({ amount: 3n })] })).toEqual({
    ...NONE,
    added: [3n],
    dropped: ["1"],
  });
  expect(differences([stored("1")], { passed: [found()] })).toEqual({ ...NONE, dropped: ["1"] });
});

test("rows of a rule that the adapter no longer has are dropped", () => {
  expect(differences([stored("1")], {}, { origins: [8] })).toEqual({ ...NONE, dropped: ["1"] });
});

test("an adapter that now throws on a log does not cost its row", () => {
  expect(differences([stored("1")], { quarantined: [found()] })).toEqual(NONE);
});
