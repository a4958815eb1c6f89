import { isAscii } from "node:buffer";

/** Reads the JSON list that starts at `at`, in ASCII with no escapes. Undefined where it cannot. */
export type ListReader = (bytes: Buffer, at: number) => { list: unknown[]; end: number } | undefined;

const RESULT = '"result":';
const BACKSLASH = 92;

/** Takes the long lists out of a JSON-RPC reply before it is parsed, and gives them back as its results. */
export class LiftedLists {
  readonly #lists: unknown[][] = [];

  constructor(private readonly readList: ListReader) {}

  /** The reply with a stand-in for each list, or undefined if it has none that can be read. */
  readonly lift = (bytes: Buffer): string | undefined => {
    if (!isAscii(bytes) || bytes.includes(BACKSLASH)) return undefined;
    let [text, copied] = ["", 0];
    for (let at = 0; (at = bytes.indexOf(`${RESULT}[{`, Math.max(at, copied))) >= 0;) {
      const read = this.readList(bytes, (at += RESULT.length));
      if (!read) continue;
      text += `${bytes.toString("latin1", copied, at)}{"liftedList":${this.#lists.push(read.list) - 1}}`;
      copied = read.end;
    }
    return copied > 0 ? text + bytes.toString("latin1", copied) : undefined;
  };

  restore(result: unknown): unknown {
    return this.#lists[(result as { liftedList?: number } | null)?.liftedList ?? -1] ?? result;
  }
}
