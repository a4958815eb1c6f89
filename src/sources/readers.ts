import type { Bridge } from "../kit/bridge.js";
import { ensure } from "../model/collections.js";
import type { Reader, Source } from "./source.js";
import type { Sources } from "./sources.js";

/** One reader for each stream and source. An adapter that fails to build is built again on its next use. */
export class Readers {
  readonly #open = new Map<Source, Map<string, Promise<Reader>>>();

  constructor(private readonly sources: Sources) {}

  async of(bridge: Bridge, chain: string): Promise<Reader> {
    const key = `${bridge.name} ${chain}`;
    const source = this.sources.feeding(bridge, chain);
    const open = ensure(this.#open, source, () => new Map<string, Promise<Reader>>());
    try {
      return await ensure(open, key, () => source.open(bridge, chain));
    } catch (error) {
      open.delete(key);
      throw error;
    }
  }
}
