import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { OutboxEvent } from "../model/events.js";
import { Expired } from "../model/fault.js";
import type { Sql } from "../store/database.js";
import { eventsBetween, sequence } from "../store/delivery/outbox.js";

const POLL_MS = 100;
const KEPT = 2000;
const PAGE = 500;

/**
 * The end of the outbox, for all readers in a process at the cost of one. Readers pull, so a slow one holds only
 * its cursor. It asks PostgreSQL nothing while nobody reads.
 */
export class Tail {
  /** The events up to `#last`, with no gap. */
  #recent: OutboxEvent[] = [];
  #last = 0;
  #polling: Promise<void> | undefined;
  /** Readers that are far behind must leave connections for the poll. */
  readonly #inTurn = pLimit(2);

  constructor(private readonly sql: Sql) {}

  /** The next events after `cursor`. If there are none, it waits for one poll, and may then return none. */
  async after(cursor: number): Promise<OutboxEvent[]> {
    if (cursor >= this.#last) await (this.#polling ??= this.#poll().finally(() => (this.#polling = undefined)));
    const start = cursor - (this.#last - this.#recent.length);
    if (start >= 0) return this.#recent.slice(start, start + PAGE);
    const events = await this.#inTurn(() => eventsBetween(this.sql, cursor, cursor + PAGE));
    if (events[0]?.seq !== cursor + 1) throw new Expired(`The events after ${cursor} are no longer kept.`);
    return events;
  }

  async #poll(): Promise<void> {
    await sleep(POLL_MS);
    const last = await sequence(this.sql);
    if (last === this.#last) return;
    const fresh = await eventsBetween(this.sql, Math.max(this.#last, last - KEPT), last);
    this.#recent = fresh[0]?.seq === this.#last + 1 ? [...this.#recent, ...fresh].slice(-KEPT) : fresh;
    this.#last = last;
  }
}
