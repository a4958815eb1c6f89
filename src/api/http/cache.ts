import { LRUCache } from "lru-cache";
import { ensure } from "../../model/collections.js";
import type { Answer } from "./answer.js";

const MAX_BYTES = 64 * 2 ** 20;
const BYTES_PER_ENTRY = 1024;

interface Stamped<T> {
  stamp: string;
  answer: T;
}

/** Answers by URL. Each is good for as long as the stamp under which it was made is the current one. */
export class AnswerCache {
  readonly #making = new Map<string, Stamped<Promise<Answer>>>();
  readonly #kept = new LRUCache<string, Stamped<Answer>>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ answer }, url) => answer.size + url.length + BYTES_PER_ENTRY,
  });

  find(url: string, stamp: string | undefined): Answer | undefined {
    const kept = this.#kept.get(url);
    return kept?.stamp === stamp ? kept?.answer : undefined;
  }

  /**
   * A URL's answer is made once at a time, however fast the data moves. Callers share the one in the making, or,
   * if it began before a change that they have seen, the next.
   */
  async obtain(url: string, stamp: string, make: () => Promise<Answer>): Promise<Answer> {
    const earlier = this.#making.get(url);
    if (earlier && earlier.stamp !== stamp) await earlier.answer.catch(() => undefined);
    const makeAndKeep = async () => {
      const answer = await make();
      this.#kept.set(url, { stamp, answer });
      return answer;
    };
    const begin = () => ({ stamp, answer: makeAndKeep().finally(() => this.#making.delete(url)) });
    return this.find(url, stamp) ?? ensure(this.#making, url, begin).answer;
  }
}
