import { setTimeout as sleep } from "node:timers/promises";
import type { Tip } from "../model/stream.js";

const POLL_MS = 1000;

/** One head poll for all of a chain's streams. It runs only while someone waits for it. */
export class TipPoll {
  #tip: Tip | undefined;
  #polledAt = -Infinity;
  #next: Promise<Tip> | undefined;

  constructor(private readonly askTip: () => Promise<Tip>) {}

  get latest(): Tip | undefined {
    return this.#tip;
  }

  async after(previous?: Tip): Promise<Tip> {
    const wait = this.#polledAt + POLL_MS - performance.now();
    if (this.#tip && this.#tip !== previous && wait > 0) return this.#tip;
    this.#next ??= (wait > 0 ? sleep(wait) : Promise.resolve())
      .then(() => this.poll())
      .finally(() => (this.#next = undefined));
    return this.#next;
  }

  async poll(): Promise<Tip> {
    const tip = await this.askTip();
    this.#polledAt = performance.now();
    return (this.#tip = tip);
  }
}
