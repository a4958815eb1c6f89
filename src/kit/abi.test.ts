import { fileURLToPath } from "node:url";
import { describe, expect, test } from "@jest/globals";
import { AbiCoder, Interface, ParamType } from "ethers/abi";
import { id } from "ethers/hash";
import fc from "fast-check";
import ts from "typescript";
import { decodeBytes, decodeCall, decodeLogs, encodeCall, eventCodec } from "./abi.js";

const EMITTER = `0x${"b1".repeat(20)}`;
const USER = `0x${"a1".repeat(20)}`;

const hex = (minLength, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength }).map((bytes) => `0x${Buffer.from(bytes).toString("hex")}`);

const size = fc.integer({ min: 1, max: 32 });
const oneWord = fc.oneof(
  fc.constantFrom("address", "bool"),
  size.map((bytes) => `uint${8 * bytes}`),
  size.map((bytes) => `int${8 * bytes}`),
  size.map((bytes) => `bytes${bytes}`),
);

const { anyType } = fc.letrec((tie) => ({
  anyType: fc.oneof(
    { maxDepth: 2 },
    { weight: 4, arbitrary: oneWord },
    fc.constantFrom("string", "bytes"),
    fc.tuple(tie("anyType"), fc.constantFrom("[]", "[1]", "[3]")).map((parts) => parts.join("")),
    fc
      .array(tie("anyType"), { minLength: 1, maxLength: 3 })
      .map((parts) => `(${parts.map((part, i) => `${part} f${i}`)})`),
  ),
}));

function valueOf(type: ParamType) {
  if (type.isTuple()) return fc.tuple(...type.components.map(valueOf));
  if (type.isArray()) {
    const [minLength, maxLength] = type.arrayLength < 0 ? [0, 2] : [type.arrayLength, type.arrayLength];
    return fc.array(valueOf(type.arrayChildren), { minLength, maxLength });
  }
  const [, kind, digits] = /^([a-z]+)(\d*)$/.exec(type.type);
  if (kind === "address") return hex(20);
  if (kind === "bool") return fc.boolean();
  if (kind === "string") return fc.string({ unit: "grapheme" });
  if (kind === "bytes") return digits ? hex(Number(digits)) : hex(0, 70);
  const span = 2n ** BigInt(digits);
  return kind === "uint" ? fc.bigInt(0n, span - 1n) : fc.bigInt(-span / 2n, span / 2n - 1n);
}

const parameter = fc.oneof(
  anyType.map((type) => ({ type, indexed: false })),
  oneWord.map((type) => ({ type, indexed: true })),
);

const events = fc
  .array(parameter, { minLength: 1, maxLength: 7 })
  .filter((parameters) => parameters.filter(({ indexed }) => indexed).length <= 3)
  .map(
    (parameters) => `event E(${parameters.map(({ type, indexed }, i) => `${type}${indexed ? " indexed" : ""} p${i}`)})`,
  )
  .map((abi) => ({ abi, ethers: new Interface([abi]) }));

/** What ethers decoded, spelled as the kit promises. */
function spelled(type: ParamType, value) {
  if (type.isArray()) return [...value].map((item) => spelled(type.arrayChildren, item));
  if (type.isTuple()) return Object.fromEntries(type.components.map((part, i) => [part.name, spelled(part, value[i])]));
  return type.type === "address" ? value.toLowerCase() : value;
}

/** A copy with every getter read. */
const read = (value) => structuredClone(value);

function expectAsEthers({ abi, ethers }, log) {
  const args = eventCodec(abi).decode({ address: EMITTER, ...log });
  const decoded = ethers.decodeEventLog("E", log.data, log.topics);
  for (const [i, input] of ethers.getEvent("E").inputs.entries()) {
    expect(read(args[input.name])).toEqual(spelled(input, decoded[i]));
  }
}

describe("decoding an event", () => {
  test("agrees with ethers on any ABI and any values", () => {
    const cases = events.chain((event) =>
      fc.tuple(fc.constant(event), fc.tuple(...event.ethers.getEvent("E").inputs.map(valueOf))),
    );
    const property = fc.property(cases, ([event, values]) =>
      expectAsEthers(event, event.ethers.encodeEventLog("E", values)),
    );
    fc.assert(property, { seed: 20, numRuns: 400 });
  });

  test("agrees with ethers on a word with stray bits", () => {
    const types = oneWord.filter((type) => type !== "address");
    const property = fc.property(types, hex(32), hex(32), (type, topic, data) => {
      const abi = `event E(${type} indexed p0, ${type} p1)`;
      expectAsEthers({ abi, ethers: new Interface([abi]) }, { topics: [eventCodec(abi).topic, topic], data });
    });
    fc.assert(property, { seed: 21, numRuns: 200 });
  });

  const SENT = "event Sent(address indexed from, address token, uint256 amount, string memo)";
  const sent = { address: EMITTER, ...new Interface([SENT]).encodeEventLog("Sent", [USER, USER, 7, "hi"]) };

  test("refuses an address with stray bits, but only when it is read", () => {
    const args = eventCodec(SENT).decode({ ...sent, data: `0xff${sent.data.slice(4)}` });
    expect(args.amount).toBe(7n);
    expect(() => args.token).toThrow("an address is longer than 20 bytes");
  });

  test("reads the other arguments where a string is not UTF-8", () => {
    const args = eventCodec(SENT).decode({ ...sent, data: sent.data.replace("6869", "ffff") });
    expect(args.amount).toBe(7n);
    expect(() => args.memo).toThrow();
  });

  test("says how a log differs from its ABI", () => {
    expect(() => eventCodec(SENT).decode({ ...sent, data: sent.data.slice(0, 66) })).toThrow(
      "Sent has 2 topics and 32 bytes, but its ABI needs 2 topics and 96 bytes",
    );
  });

  test("gives the hash of an indexed string", () => {
    const abi = "event Named(string indexed name)";
    const log = { address: EMITTER, ...new Interface([abi]).encodeEventLog("Named", ["alice"]) };
    expect(eventCodec(abi).decode(log).name).toBe(id("alice"));
  });

  test("picks an event from a list, without its namesakes", () => {
    const namesake = { ...sent, topics: sent.topics.slice(0, 1) };
    const other = { ...sent, topics: [id("Other()"), sent.topics[1]] };
    const found = decodeLogs(SENT, [namesake, sent, other]);
    expect(found.map(({ emitter, log, args }) => [emitter, log, args.memo])).toEqual([[EMITTER, sent, "hi"]]);
  });
});

describe("decoding a call", () => {
  const PAY = "function pay((address to, uint256 amount) payment)";

  test("names its arguments", () => {
    expect(read(decodeCall(PAY, encodeCall(PAY, [[USER, 5]])))).toEqual({ payment: { to: USER, amount: 5n } });
  });

  test("gives nothing for another function", () => {
    expect(decodeCall(PAY, encodeCall("function stop()"))).toBeUndefined();
  });

  test("reads bytes that have no selector", () => {
    const data = AbiCoder.defaultAbiCoder().encode(["address", "int8"], [USER, -1]);
    expect(read(decodeBytes("address to, int8 sign", data))).toEqual({ to: USER, sign: -1n });
  });
});

test("the type check knows an event's arguments from its ABI", () => {
  const name = fileURLToPath(new URL("probe.ts", import.meta.url));
  const probe = `
    import { at, decodeBytes, decodeCall, deposit } from "./index.js";
    const SENT = "event Sent(address indexed token, uint8 amount, (address to, bool[] flags) order)";
    deposit(SENT, ({ args }) => ({ token: args.token, amount: args.amount, to: args.order.to, isDeposit: args.order.flags[0] }));
    deposit(SENT, ({ args }) => ({ token: args.token, amount: args.value }));
    deposit(SENT, ({ args }) => ({ token: args.order.from, amount: args.amount }));
    deposit(SENT, ({ args }) => ({ token: args.amount, amount: args.amount }));
    deposit(SENT, () => undefined, { sender: "0x" });
    decodeCall("function pay(address to)", "0x")?.recipient;
    decodeBytes("uint256 amount", "0x").value;
    at({ etherium: "0x" });
  `;
  const options = { strict: true, target: ts.ScriptTarget.ES2023, module: ts.ModuleKind.NodeNext, types: [] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => (file === name ? probe : readFile(file));
  const program = ts.createProgram([name], options, host);

  const errors = program.getSemanticDiagnostics(program.getSourceFile(name)).map(({ file, start, messageText }) => {
    const { line } = file.getLineAndCharacterOfPosition(start);
    return [line, ts.flattenDiagnosticMessageText(messageText, " ")];
  });
  expect(errors).toEqual([
    [4, expect.stringContaining("Property 'value' does not exist")],
    [5, expect.stringContaining("Property 'from' does not exist")],
    [6, expect.stringContaining("'bigint' is not assignable to type 'string'")],
    [7, expect.stringContaining("'sender' does not exist")],
    [8, expect.stringContaining("Property 'recipient' does not exist")],
    [9, expect.stringContaining("Property 'value' does not exist")],
    [10, expect.stringContaining("'etherium' does not exist")],
  ]);
});

test("an event may be pasted from Solidity", () => {
  const pasted = `
    event Sent(
      address indexed user, // who pays; never zero
      uint /* in base units */ amount
    );
  `;
  expect(eventCodec(pasted)).toMatchObject({ topic: id("Sent(address,uint256)"), indexed: ["user"] });
});
