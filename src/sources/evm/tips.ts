import type { Chain } from "../../model/chains.js";
import type { Mark, Tip } from "../../model/stream.js";
import { now } from "../../model/time.js";
import type { Line, Pool } from "../rpc/pool.js";
import { TipPoll } from "../tip-poll.js";
import { headerCall, lacks, markOf } from "./blocks.js";

const FINALITY_POLL_MS = 12_000;
/** A node may have a block before it has its logs, even where blocks are final at once. */
const RIPENING_SECONDS = 10;

/** The head of an EVM chain, and how far it is final. */
export class Tips extends TipPoll {
  #finalized = -1;
  #finalityAskedAt = -Infinity;
  #hasTag = false;
  #ripening: { position: number; since: number } | undefined;

  constructor(
    private readonly chain: Chain,
    private readonly pool: Pool,
  ) {
    super(() => this.#tip());
  }

  async #tip(): Promise<Tip> {
    const head = await this.pool.run({ urgent: true }, (line) => this.#ask(line));
    if (this.#ripening && now() - this.#ripening.since >= RIPENING_SECONDS) {
      this.#finalized = Math.max(this.#finalized, this.#ripening.position);
      this.#ripening = undefined;
    }
    return { head, finalized: Math.min(this.#finalized, head.position) };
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
    this.pool.sawHead(line.endpoint, head.position);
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
