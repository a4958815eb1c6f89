import { groupBy } from "../../model/collections.js";
import { isWanted, type OutboxEvent } from "../../model/events.js";
import { spellStream } from "../../model/stream.js";
import { DAY, spellDuration } from "../../model/time.js";
import type { Settings } from "../../runtime/settings.js";
import type { Owed, Subscription } from "../../store/delivery/subscriptions.js";
import type { Sent } from "./sender.js";

/** With so many events failing it is the endpoint that fails, and no new one is tried until some get through. */
const MOST_FAILING = 16;
const LONGEST_RETRY_AFTER = DAY;
const OVERLOADED = [429, 502, 504];

type Patience = Pick<Settings, "WEBHOOK_RETRY_SECONDS" | "WEBHOOK_DISABLE_AFTER_SECONDS">;

/** How long events are kept: as the operator says, but never less than the retries can take. */
export const retentionOf = (settings: Patience & Pick<Settings, "EVENT_RETENTION_DAYS">): number =>
  Math.max(
    settings.EVENT_RETENTION_DAYS * DAY,
    settings.WEBHOOK_DISABLE_AFTER_SECONDS + Math.max(LONGEST_RETRY_AFTER, ...settings.WEBHOOK_RETRY_SECONDS) + DAY,
  );

type Debt = Owed & { event: OutboxEvent };

/** What one subscription is owed, and what of that may be sent now. It does no I/O. */
export class Backlog {
  cursor: number;
  /** Why the subscription must be disabled, once it must. */
  failure: string | undefined;
  #quietUntil: number;
  readonly #debts = new Set<Debt>();
  readonly #failing = new Set<Debt>();

  /** `events` are those that the subscription's place says it is owed. */
  constructor(
    private readonly subscription: Pick<Subscription, "filter" | "place">,
    events: readonly OutboxEvent[],
    private readonly patience: Patience,
  ) {
    const { cursor, owed, quietUntil = 0 } = subscription.place;
    this.#owe(events, new Map(owed.map(({ seq, retry }) => [seq, retry])));
    [this.cursor, this.#quietUntil] = [cursor, quietUntil];
  }

  get place(): Subscription["place"] {
    const owed = [...this.#debts].map(({ seq, retry }) => ({ seq, retry }));
    return { cursor: this.cursor, owed, quietUntil: this.#quietUntil };
  }

  /** Whether an event that has never been tried may be. */
  get isOpen(): boolean {
    return this.#isListening && this.#failing.size < MOST_FAILING;
  }

  get #isListening(): boolean {
    return this.failure === undefined && Date.now() >= this.#quietUntil;
  }

  /** Takes the events that follow the cursor. */
  take(events: readonly OutboxEvent[]): void {
    this.#owe(events);
    this.cursor = events.at(-1)?.seq ?? this.cursor;
  }

  isDue({ retry }: Debt): boolean {
    return retry ? this.#isListening && Date.now() >= retry.dueAt : this.isOpen;
  }

  /** The events of each transfer whose oldest is due. Each must be accepted before the next is sent. */
  dueQueues(): Debt[][] {
    const queues = groupBy(this.#debts, ({ event }) => event.transferId ?? spellStream(event.data));
    return [...queues.values()].filter(([oldest]) => oldest && this.isDue(oldest));
  }

  note(debt: Debt, { status, error, retryAfterMs }: Sent): void {
    if (error === null) {
      this.#debts.delete(debt);
      this.#failing.delete(debt);
      return;
    }
    const { WEBHOOK_RETRY_SECONDS: waits, WEBHOOK_DISABLE_AFTER_SECONDS: limit } = this.patience;
    const time = Date.now();
    const { failures, since } = debt.retry ?? { failures: 0, since: time };
    const wait = 1000 * (waits[Math.min(failures, waits.length - 1)] ?? 0) * (0.9 + 0.2 * Math.random());
    debt.retry = { failures: failures + 1, since, dueAt: Math.round(time + wait) };
    this.#failing.add(debt);

    const quietMs = retryAfterMs ?? (OVERLOADED.includes(status ?? 0) ? 1000 * (waits[0] ?? 0) : 0);
    this.#quietUntil = Math.max(this.#quietUntil, time + Math.min(quietMs, 1000 * LONGEST_RETRY_AFTER));
    if (status === 410) this.failure = "its endpoint answered 410 Gone";
    else if (time - since >= 1000 * limit)
      this.failure ??= `event ${debt.event.eventId} failed for ${spellDuration((time - since) / 1000)}, last with: ${error}`;
  }

  #owe(events: readonly OutboxEvent[], retries?: ReadonlyMap<number, Owed["retry"]>): void {
    for (const event of events) {
      if (!isWanted(this.subscription.filter, event)) continue;
      const debt = { seq: event.seq, retry: retries?.get(event.seq), event };
      this.#debts.add(debt);
      if (debt.retry) this.#failing.add(debt);
    }
  }
}
