import type { Bridge } from "../kit/bridge.js";
import { ensure } from "../model/collections.js";
import type { Reader } from "./source.js";
import type { Sources } from "./sources.js";

/** One reader for each stream. An adapter that fails to build is built again on its next use. */
export class Readers {
  readonly #open = new Map<string, Promise<Reader>>();

  constructor(private readonly sources: Sources) {}

  async of(bridge: Bridge, chain: string): Promise<Reader> {
    const key = `${bridge.name} ${chain}`;
    try {
      return await ensure(this.#open, key, () => this.sources.feeding(bridge, chain).open(bridge, chain));
    } catch (error) {
      this.#open.delete(key);
      throw error;
    }
  }
}
