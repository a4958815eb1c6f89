import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Expired } from "../../model/fault.js";
import { log } from "../../runtime/log.js";
import { databaseUrl, type Settings } from "../../runtime/settings.js";
import { connect, type Database } from "../../store/database.js";
import { type Attempt, recordAttempts } from "../../store/delivery/attempts.js";
import { eventsNumbered, prune, sequence } from "../../store/delivery/outbox.js";
import {
  findSubscription,
  savePlace,
  type Subscription,
  subscriptionRevisions,
} from "../../store/delivery/subscriptions.js";
import { Tail } from "../tail.js";
import { Backlog, retentionOf } from "./backlog.js";
import { Sender } from "./sender.js";

/** Bounded, so that every workflow moves on to new code and a fresh history. */
const LIFE_MS = 300_000;
/** Requests in flight to one endpoint. */
const LANES = 16;
/** A round starts no request after this, which bounds what a crash repeats and how late a change is noticed. */
const ROUND_MS = 1000;
/** A subscription that has had nothing to send saves its cursor this seldom. */
const QUIET_MS = 15_000;
const BLOCKED_MS = 250;
const EXPIRED = "events that it had not had are no longer kept";

interface Run {
  signal: AbortSignal;
  report(progress: { cursor: number }): void;
}

/** Delivers a worker's webhooks, on connections of its own so that ingest never waits for one. */
export class Dispatcher {
  readonly #sql: Database;
  readonly #tail: Tail;
  readonly #sender: Sender;
  /** Half a second old at most, at one query for all subscriptions. */
  readonly #revisions = new LRUCache<"all", Map<string, number>>({
    max: 1,
    ttl: 500,
    fetchMethod: () => subscriptionRevisions(this.#sql),
  });

  constructor(private readonly settings: Settings) {
    this.#sql = connect(databaseUrl(settings), { connections: 4 });
    this.#tail = new Tail(this.#sql);
    this.#sender = new Sender(settings);
  }

  /** Walks the outbox for one subscription, for a while. Returns false once that is disabled or deleted. */
  async deliver(id: string, run: Run): Promise<boolean> {
    const deadline = performance.now() + LIFE_MS * (0.8 + 0.4 * Math.random());
    while (performance.now() < deadline) {
      const subscription = await findSubscription(this.#sql, id);
      if (!subscription || subscription.disabledAt) return false;
      await this.#walk(subscription, deadline, run).catch(async (error: unknown) => {
        if (!(error instanceof Expired)) throw error;
        const present = await findSubscription(this.#sql, id);
        if (present?.revision === subscription.revision) await this.#save(present, EXPIRED);
      });
    }
    return true;
  }

  /** Numbers events that nobody is reading, and prunes the old. */
  async tidy(): Promise<void> {
    await sequence(this.#sql);
    await prune(this.#sql, retentionOf(this.settings));
  }

  async close(): Promise<void> {
    await Promise.all([this.#sender.close(), this.#sql.end({ timeout: 1 })]);
  }

  /** Goes on until the deadline, or until the subscription is no longer as it was loaded. */
  async #walk(subscription: Subscription, deadline: number, run: Run): Promise<void> {
    const seqs = subscription.place.owed.map(({ seq }) => seq);
    const owed = await eventsNumbered(this.#sql, seqs);
    if (owed.length < seqs.length) throw new Expired();
    const backlog = new Backlog(subscription, owed, this.settings);

    for (let savedAt = -Infinity, isLast = false; !isLast;) {
      if (backlog.dueQueues().length === 0) {
        if (backlog.isOpen) backlog.take(await this.#tail.after(backlog.cursor));
        else await sleep(BLOCKED_MS);
      }
      if (await this.#hasChanged(subscription)) return;
      const attempts = await this.#sendDue(subscription, backlog, run.signal);
      run.signal.throwIfAborted();
      run.report({ cursor: backlog.cursor });

      isLast = backlog.failure !== undefined || performance.now() > deadline;
      if (attempts.length === 0 && !isLast && performance.now() - savedAt < QUIET_MS) continue;
      await recordAttempts(this.#sql, subscription.id, attempts);
      if (!(await this.#save({ ...subscription, place: backlog.place }, backlog.failure))) return;
      savedAt = performance.now();
    }
  }

  async #hasChanged({ id, revision }: Subscription): Promise<boolean> {
    if ((await this.#revisions.forceFetch("all")).get(id) === revision) return false;
    // It may be the shared list that is behind.
    return (await findSubscription(this.#sql, id))?.revision !== revision;
  }

  async #sendDue(subscription: Subscription, backlog: Backlog, signal: AbortSignal): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    const end = performance.now() + ROUND_MS;
    await pLimit(LANES).map(backlog.dueQueues(), async (queue) => {
      for (const debt of queue) {
        if (signal.aborted || performance.now() > end || !backlog.isDue(debt)) return;
        const sent = await this.#sender.send(subscription, debt.event);
        attempts.push(sent);
        backlog.note(debt, sent);
        if (sent.error !== null) return;
      }
    });
    return attempts;
  }

  async #save(subscription: Subscription, failure: string | undefined): Promise<boolean> {
    const wasSaved = await savePlace(this.#sql, subscription, failure);
    if (wasSaved && failure) log.warn({ webhook: subscription.id, failure }, "a webhook was disabled");
    return wasSaved;
  }
}
