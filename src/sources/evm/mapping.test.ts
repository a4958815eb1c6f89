import { describe, expect, jest, test } from "@jest/globals";
import { address, encodeLog, word } from "../../../test/adapters/support.js";
import {
  at,
  defineBridge,
  deposit,
  ERC20_TRANSFER,
  escrow,
  logsAfter,
  logsBefore,
  NATIVE,
  withdrawal,
  witness,
} from "../../kit/index.js";
import { Fault } from "../../model/fault.js";
import { Mapper } from "./mapping.js";

const [BRIDGE, OTHER, USER, TOKEN] = ["b1", "b2", "a1", "c1"].map(address);
const SENT = "event Sent(address token, uint256 amount)";
const NOTED = "event Noted(uint256 number)";

const mined = (log, block = 1, tx = block) => ({
  ...log,
  block,
  blockHash: word(block),
  time: 1000 + block,
  txHash: word(tx),
});
const sent = (amount, ...place) => mined(encodeLog(BRIDGE, SENT, { token: TOKEN, amount }), ...place);
const noted = (number, ...place) => mined(encodeLog(BRIDGE, NOTED, { number }), ...place);
const moved = (from, to, value) => mined(encodeLog(TOKEN, ERC20_TRANSFER, { from, to, value }));

const plain = ({ args }) => ({ token: args.token, amount: args.amount });
const map = (rules, logs, lookups = {}) => new Mapper("ethereum", at({ ethereum: BRIDGE }, rules)).map(logs, lookups);
const amounts = ({ transfers }) => transfers.map(({ amount }) => amount);

describe("mapping logs", () => {
  test("a transfer has its rule's direction and its log's place", async () => {
    const { transfers } = await map([withdrawal(SENT, plain)], [sent(5, 7, 9)]);
    expect(transfers).toMatchObject([
      { isDeposit: false, token: TOKEN, amount: 5n, position: 7, blockHash: word(7), time: 1007, txHash: word(9) },
    ]);
  });

  test("the same event from another contract is ignored", async () => {
    const found = await map([deposit(SENT, plain)], [{ ...sent(5), address: OTHER }]);
    expect(found).toEqual({ transfers: [], quarantined: [], passed: [] });
  });

  test("ordinals count one selector's logs in each transaction, those that are passed over too", async () => {
    const rule = deposit(SENT, (event) => (event.args.amount === 2n ? undefined : plain(event)));
    const { transfers, passed } = await map(
      [rule, witness(NOTED)],
      [sent(1), noted(0), sent(2), sent(3), sent(4, 1, 2)],
    );
    expect(transfers.map(({ amount, ordinal }) => [amount, ordinal])).toEqual([
      [1n, 0],
      [3n, 2],
      [4n, 0],
    ]);
    expect(passed.map(({ ordinal }) => ordinal)).toEqual([0, 1]);
  });

  test("a rule may give several transfers, and override its direction", async () => {
    const rule = deposit(SENT, (event) => [plain(event), { ...plain(event), isDeposit: false }]);
    const { transfers } = await map([rule], [sent(5)]);
    expect(transfers.map(({ isDeposit }) => isDeposit)).toEqual([true, false]);
  });

  test("a rule that is placed twice counts once", async () => {
    const rule = deposit(SENT, plain);
    expect(amounts(await map([rule, rule], [sent(5)]))).toEqual([5n]);
  });

  test("the 0xeee… spelling of the coin becomes the usual one", async () => {
    const { transfers } = await map([deposit(SENT, () => ({ token: address("E"), amount: 1n }))], [sent(5)]);
    expect(transfers[0].token).toBe(NATIVE);
  });

  test("a one-sided bridge's destination is the far chain, unless a rule names another", async () => {
    const rule = deposit(SENT, async (event) => ({
      ...plain(event),
      farChain: event.args.amount === 1n ? "near" : undefined,
    }));
    const { watches } = defineBridge({
      displayName: "B",
      destinationChain: "aurora",
      watches: at({ ethereum: BRIDGE }, rule, rule),
    });
    const { transfers } = await new Mapper("ethereum", watches).map([sent(1), sent(2)], {});
    expect(transfers.map(({ farChain }) => farChain)).toEqual(["near", "aurora"]);
  });
});

describe("token transfers", () => {
  test("in is a deposit and out a withdrawal; empty transfers and those to itself are neither", async () => {
    const logs = [moved(USER, BRIDGE, 1), moved(BRIDGE, USER, 2), moved(BRIDGE, USER, 0), moved(BRIDGE, BRIDGE, 3)];
    const { transfers } = await map(escrow(), logs);
    expect(transfers).toMatchObject([
      { isDeposit: true, from: USER, token: TOKEN, amount: 1n },
      { isDeposit: false, to: USER, token: TOKEN, amount: 2n },
    ]);
  });

  test("an NFT's Transfer is neither a transfer nor an error", async () => {
    const { topics, ...log } = moved(USER, BRIDGE, 1);
    const found = await map(escrow(), [{ ...log, topics: [...topics, word(1)], data: "0x" }]);
    expect(found).toEqual({ transfers: [], quarantined: [], passed: [] });
  });
});

describe("siblings and lookups", () => {
  test("siblings are the watched logs of the same transaction, nearest first on each side", async () => {
    const numbers = (logs) => logs.map(({ data }) => Number(data)).join();
    const rule = deposit(SENT, (event) => ({
      ...plain(event),
      from: numbers(logsBefore(event)),
      to: numbers(logsAfter(event)),
    }));
    const unwatched = { ...noted(9), address: OTHER };
    const logs = [noted(8, 1, 5), noted(1), noted(2), unwatched, sent(5), noted(3), noted(4), noted(7, 2, 1)];
    expect((await map([rule, witness(NOTED)], logs)).transfers).toMatchObject([{ from: "2,1", to: "3,4" }]);
  });

  test("only the log whose rule asks is looked up, and transfers stay in block order", async () => {
    const tx = jest.fn(async () => ({ value: 10n }));
    const rule = deposit(SENT, (event) =>
      event.args.amount === 1n ? event.tx().then(({ value }) => ({ token: NATIVE, amount: value })) : plain(event),
    );
    const logs = [sent(1, 1), sent(2, 2)];
    expect(amounts(await map([rule], logs, { tx }))).toEqual([10n, 2n]);
    expect(tx.mock.calls).toEqual([[logs[0]]]);
  });

  test("a lookup that the node fails fails the whole read", async () => {
    const fault = new Fault("unavailable", "the node is down");
    const rule = deposit(SENT, ({ receipt }) => receipt());
    await expect(map([rule], [sent(1), sent(2)], { receipt: () => Promise.reject(fault) })).rejects.toBe(fault);
  });
});

describe("quarantine", () => {
  const fail = () => {
    throw new Error("no such token");
  };

  test.each([
    ["throws", fail, "no such token"],
    ["rejects", async () => fail(), "no such token"],
    ["gives a number", () => ({ token: TOKEN, amount: 1 }), "amount must be a bigint, not number"],
    ["gives a negative amount", () => ({ token: TOKEN, amount: -1n }), "amount -1 is not a uint256"],
    ["gives no token", () => ({ amount: 1n }), "the transfer has no token"],
    [
      "gives endless text",
      () => ({ token: TOKEN, amount: 1n, to: "x".repeat(513) }),
      "to is longer than 512 characters",
    ],
    [
      "gives one bad transfer of two",
      () => [{ token: TOKEN, amount: 1n }, { amount: 1n }],
      "the transfer has no token",
    ],
  ])("a log whose rule %s is kept with its error, and the next is mapped", async (_, broken, error) => {
    const rule = deposit(SENT, (event) => (event.args.amount === 1n ? broken() : plain(event)));
    const { address: emitter, topics, data } = sent(1);
    const found = await map([rule], [sent(1), sent(2)]);
    expect(found.quarantined).toMatchObject([
      { position: 1, ordinal: 0, raw: { address: emitter, topics, data }, error },
    ]);
    expect(amounts(found)).toEqual([2n]);
  });

  test("a watched contract's log that does not fit its ABI is quarantined", async () => {
    const { quarantined } = await map([deposit(SENT, plain)], [{ ...sent(1), data: word(1) }]);
    expect(quarantined[0].error).toBe("Sent has 1 topics and 32 bytes, but its ABI needs 1 topics and 64 bytes");
  });
});
