import { setTimeout as sleep } from "node:timers/promises";
import type { Chain } from "../../model/chains.js";
import type { Mark, Tip } from "../../model/stream.js";
import { now } from "../../model/time.js";
import type { Line, Pool } from "../rpc/pool.js";
import { headerCall, lacks, markOf } from "./blocks.js";

const POLL_MS = 1000;
const FINALITY_POLL_MS = 12_000;
const STUCK_MS = 30_000;
/** A node may have a block before it has its logs, even where blocks are final at once. */
const RIPENING_SECONDS = 10;

/** One head poll for all of a chain's streams. It runs only while someone waits for it. */
export class Tips {
  #tip: Tip | undefined;
  #polledAt = -Infinity;
  #next: Promise<Tip> | undefined;
  #movedAt = performance.now();
  #highest = -1;
  #finalized = -1;
  #finalityAskedAt = -Infinity;
  #hasTag = false;
  #ripening: { position: number; since: number } | undefined;

  constructor(
    private readonly chain: Chain,
    private readonly pool: Pool,
  ) {}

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
    const head = await this.pool.run({ urgent: true }, (line) => this.#ask(line));
    if (this.#ripening && now() - this.#ripening.since >= RIPENING_SECONDS) {
      this.#finalized = Math.max(this.#finalized, this.#ripening.position);
      this.#ripening = undefined;
    }
    this.#polledAt = performance.now();
    return (this.#tip = { head, finalized: Math.min(this.#finalized, head.position) });
  }

  async #ask(line: Line): Promise<Mark> {
    const asksFinality = performance.now() - this.#finalityAskedAt > FINALITY_POLL_MS;
    const [[latest], [finalized] = []] = await Promise.all([
      line.send([headerCall("latest")]),
      // Alone, since some endpoints fail a whole batch over a tag that they lack.
      asksFinality ? line.send([headerCall("finalized")]).catch(() => []) : undefined,
    ]);
    const head = markOf(latest);
    if (!head) throw lacks(latest, "latest", line);
    if (asksFinality) this.#learnFinality(head, markOf(finalized));

    // A node that has stopped answers without fault, so only the next one can show that the chain goes on.
    const isStuck = performance.now() - this.#movedAt > STUCK_MS;
    if (isStuck && head.position <= this.#highest) this.pool.demote(line.endpoint);
    if (isStuck || head.position > this.#highest) [this.#highest, this.#movedAt] = [head.position, performance.now()];
    return head;
  }

  #learnFinality(head: Mark, tagged: Mark | undefined): void {
    const deep = head.position - this.chain.finalityDepth;
    this.#finalityAskedAt = performance.now();
    if (!tagged) {
      if (!this.#hasTag) this.#finalized = Math.max(this.#finalized, deep);
      return;
    }
    if (!this.#hasTag) this.#finalized = Math.min(tagged.position, deep);
    this.#hasTag = true;
    this.#ripening ??= { position: tagged.position, since: Math.min(tagged.time, now()) };
  }
}
