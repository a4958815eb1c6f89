import { LRUCache } from "lru-cache";
import { ensure } from "../../model/collections.js";
import type { Answer } from "./answer.js";

const MAX_BYTES = 64 * 2 ** 20;
const BYTES_PER_ENTRY = 1024;

/** Answers by URL. Each is good for as long as the stamp under which it was made is the current one. */
export class AnswerCache {
  readonly #making = new Map<string, Promise<Answer>>();
  readonly #kept = new LRUCache<string, { stamp: string; answer: Answer }>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ answer }, url) => answer.size + url.length + BYTES_PER_ENTRY,
  });

  find(url: string, stamp: string | undefined): Answer | undefined {
    const kept = this.#kept.get(url);
    return kept?.stamp === stamp ? kept?.answer : undefined;
  }

  /** Callers that ask for the same answer at once share one making of it. */
  async obtain(url: string, stamp: string, make: () => Promise<Answer>): Promise<Answer> {
    const key = `${stamp} ${url}`;
    const makeAndKeep = async () => {
      const answer = await make();
      this.#kept.set(url, { stamp, answer });
      return answer;
    };
    return (
      this.find(url, stamp) ?? ensure(this.#making, key, () => makeAndKeep().finally(() => this.#making.delete(key)))
    );
  }
}
