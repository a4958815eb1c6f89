import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { address, word } from "../../../test/adapters/support.js";
import { eventCodec } from "../../kit/abi.js";
import { ANYWHERE, at, deposit, ERC20_TRANSFER, escrow, tokensIn, tokensOut } from "../../kit/index.js";
import { admits, mergeSelectors, originOf, selectorsOf, selects } from "./filters.js";

const [BRIDGE, OTHER, USDC, DAI] = ["b1", "b2", "c1", "c2"].map(address);
const SENT = "event Sent(address indexed from, uint256 amount, uint32 indexed chain, address indexed to)";
const [TRANSFER_TOPIC, SENT_TOPIC] = [ERC20_TRANSFER, SENT].map((abi) => eventCodec(abi).topic);

const sent = (where?) => deposit(SENT, () => undefined, where);
const selectors = (place, ...rules) => at({ ethereum: place }, ...rules).flatMap(selectorsOf);

describe("a watch's selectors", () => {
  test("a rule selects its event at its address, in any case", () => {
    expect(selectors(BRIDGE.replaceAll("b", "B"), sent())).toEqual([{ address: BRIDGE, topics: [SENT_TOPIC] }]);
  });

  test("a rule that is placed anywhere names no emitter", () => {
    expect(selectors(ANYWHERE, sent())).toEqual([{ address: undefined, topics: [SENT_TOPIC] }]);
  });

  test("a condition takes its argument's topic, and no wildcard trails it", () => {
    expect(selectors(BRIDGE, sent({ chain: "0xA" }))[0].topics).toStrictEqual([SENT_TOPIC, undefined, word(10)]);
  });

  test("a condition on an argument that is not indexed is refused", () => {
    expect(() => selectors(BRIDGE, sent({ amount: "0x1" }))).toThrow(
      "Sent cannot be filtered by amount, which is not indexed",
    );
  });

  test("token rules select by party, from any token or from those listed", () => {
    expect(selectors(BRIDGE, tokensOut(), tokensIn({ tokens: [USDC, DAI] }))).toEqual([
      { address: undefined, topics: [TRANSFER_TOPIC, word(BRIDGE)] },
      { address: USDC, topics: [TRANSFER_TOPIC, undefined, word(BRIDGE)] },
      { address: DAI, topics: [TRANSFER_TOPIC, undefined, word(BRIDGE)] },
    ]);
  });

  test("origins differ by address and by side, and fit a 32-bit integer", () => {
    const origins = selectors([BRIDGE, OTHER], sent(), escrow()).map(originOf);
    expect(new Set(origins).size).toBe(6);
    expect(origins.map((origin) => origin | 0)).toEqual(origins);
  });
});

describe("merging selectors", () => {
  test("any number of contracts and escrows makes three filters", () => {
    expect(mergeSelectors(selectors([OTHER, BRIDGE], sent(), escrow()))).toEqual([
      { address: [BRIDGE, OTHER], topics: [[SENT_TOPIC]] },
      { address: undefined, topics: [[TRANSFER_TOPIC], null, [word(BRIDGE), word(OTHER)]] },
      { address: undefined, topics: [[TRANSFER_TOPIC], [word(BRIDGE), word(OTHER)]] },
    ]);
  });

  test("no selectors make no filter, where an empty one would match every log", () => {
    expect(mergeSelectors([])).toEqual([]);
  });

  test("the filters admit every log that a selector wants", () => {
    const emitter = fc.constantFrom(BRIDGE, OTHER);
    const topic = fc.constantFrom(word(1), word(2));
    const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
    const topics = (later) => fc.tuple(topic, fc.array(later, { maxLength: 3 })).map((parts) => parts.flat());
    const selector = fc
      .record({ address: maybe(emitter), topics: topics(maybe(topic)) })
      .filter((drawn) => drawn.topics.at(-1) !== undefined);
    const log = fc.record({ address: emitter, topics: topics(topic), data: fc.constant("0x") });

    const property = fc.property(fc.array(selector, { minLength: 1, maxLength: 8 }), log, (drawn, drawnLog) => {
      fc.pre(drawn.some((each) => selects(each, drawnLog)));
      return mergeSelectors(drawn).some((filter) => admits(filter, drawnLog));
    });
    fc.assert(property, { seed: 22, numRuns: 500 });
  });

  test("a filter turns away another emitter, another party and a log with too few topics", () => {
    const [filter] = mergeSelectors(selectors(BRIDGE, tokensIn({ tokens: [USDC] })));
    const log = { address: USDC, topics: [TRANSFER_TOPIC, word(OTHER), word(BRIDGE)], data: "0x" };
    const unwanted = [
      { ...log, address: DAI },
      { ...log, topics: [TRANSFER_TOPIC, word(BRIDGE), word(OTHER)] },
      { ...log, topics: log.topics.slice(0, 2) },
    ];
    expect([log, ...unwanted].map((each) => admits(filter, each))).toEqual([true, false, false, false]);
  });
});
