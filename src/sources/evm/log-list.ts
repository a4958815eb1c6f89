// Reads a list of logs straight from a reply's bytes. JSON.parse would first need the reply as one string, and would
// then make a string of every number and of every repeated hash: together a third of a dense backfill's work.
import type { ListReader } from "../rpc/lists.js";
import type { RawLog } from "./logs.js";

const byte = (letter: string) => letter.charCodeAt(0);
const [QUOTE, COLON, COMMA, ZERO, X] = [byte('"'), byte(":"), byte(","), byte("0"), byte("x")];
const [LIST, LIST_END, OBJECT, OBJECT_END] = [byte("["), byte("]"), byte("{"), byte("}")];
const DIGITS = Int8Array.from({ length: 256 }, (_, code) => "0123456789abcdef".indexOf(String.fromCharCode(code)));
/** More may not fit a double. */
const MOST_DIGITS = 13;

class Unusual extends Error {}

/** A string that was read, and where, so that its repeat in the next log is found without making it again. */
interface Seen {
  at: number;
  text: string;
}

class LogList {
  /** By their order in a log. */
  readonly #keys: Seen[] = [];
  readonly #address = { at: 0, text: "" };
  readonly #blockHash = { at: 0, text: "" };
  readonly #event = { at: 0, text: "" };

  constructor(
    private readonly bytes: Buffer,
    public at: number,
  ) {}

  read(): RawLog[] {
    const logs = [];
    this.#expect(LIST);
    do logs.push(this.#log());
    while (this.#take(COMMA));
    this.#expect(LIST_END);
    return logs;
  }

  #log(): RawLog {
    let address, topics, data, blockNumber, blockHash, blockTimestamp, transactionHash, transactionIndex, logIndex;
    let [removed, place]: [unknown, number] = [undefined, 0];
    this.#expect(OBJECT);
    do {
      const key = this.#repeated((this.#keys[place++] ??= { at: 0, text: "" }));
      this.#expect(COLON);
      if (key === "address") address = this.#repeated(this.#address);
      else if (key === "topics") topics = this.#topics();
      else if (key === "data") data = this.#string();
      else if (key === "blockNumber") blockNumber = this.#quantity();
      else if (key === "blockHash") blockHash = this.#repeated(this.#blockHash);
      else if (key === "blockTimestamp") blockTimestamp = this.#quantity();
      else if (key === "transactionHash") transactionHash = this.#string();
      else if (key === "transactionIndex") transactionIndex = this.#quantity();
      else if (key === "logIndex") logIndex = this.#quantity();
      else if (key === "removed") removed = this.#scalar();
      else this.#scalar();
    } while (this.#take(COMMA));
    this.#expect(OBJECT_END);
    // prettier-ignore
    return { address, topics, data, blockNumber, blockHash, blockTimestamp, transactionHash, transactionIndex, logIndex, removed };
  }

  #topics(): string[] {
    this.#expect(LIST);
    if (this.#take(LIST_END)) return [];
    const topics = [this.#repeated(this.#event)];
    while (this.#take(COMMA)) topics.push(this.#string());
    this.#expect(LIST_END);
    return topics;
  }

  /** A number where it is plain hex, and else whatever stands there. */
  #quantity(): unknown {
    const { bytes, at } = this;
    if (bytes[at] !== QUOTE || bytes[at + 1] !== ZERO || bytes[at + 2] !== X) return this.#scalar();
    let [value, end] = [0, at + 3];
    for (let digit; (digit = DIGITS[bytes[end] ?? 0] ?? -1) >= 0; end++) value = 16 * value + digit;
    if (bytes[end] !== QUOTE || end === at + 3 || end > at + 3 + MOST_DIGITS) return this.#string();
    this.at = end + 1;
    return value;
  }

  #scalar(): unknown {
    if (this.bytes[this.at] === QUOTE) return this.#string();
    if (this.#word("false")) return false;
    if (this.#word("true")) return true;
    if (this.#word("null")) return null;
    throw new Unusual();
  }

  #string(): string {
    this.#expect(QUOTE);
    const [start, end] = [this.at, this.bytes.indexOf(QUOTE, this.at)];
    if (end < 0) throw new Unusual();
    this.at = end + 1;
    return this.bytes.toString("latin1", start, end);
  }

  #repeated(seen: Seen): string {
    const { bytes, at } = this;
    const length = seen.text.length + 2;
    let same = 0;
    if (seen.at > 0) while (same < length && bytes[at + same] === bytes[seen.at + same]) same++;
    if (same === length) this.at += length;
    else seen.text = this.#string();
    seen.at = at;
    return seen.text;
  }

  #word(word: string): boolean {
    for (let i = 0; i < word.length; i++) if (this.bytes[this.at + i] !== word.charCodeAt(i)) return false;
    this.at += word.length;
    return true;
  }

  #take(code: number): boolean {
    if (this.bytes[this.at] !== code) return false;
    this.at++;
    return true;
  }

  #expect(code: number): void {
    if (!this.#take(code)) throw new Unusual();
  }
}

/** It takes logs as nodes write them, flat and with no spaces, and leaves anything else to JSON.parse. */
export const readLogList: ListReader = (bytes, at) => {
  const reader = new LogList(bytes, at);
  try {
    return { list: reader.read(), end: reader.at };
  } catch (error) {
    if (error instanceof Unusual) return undefined;
    throw error;
  }
};
