import { randomBytes, randomUUID } from "node:crypto";
import { type FilterChanges, mergeFilter } from "../../model/events.js";
import { Expired, InputError, NotFound } from "../../model/fault.js";
import { counted } from "../../model/text.js";
import { isoOf, now } from "../../model/time.js";
import type { Settings } from "../../runtime/settings.js";
import type { Database } from "../../store/database.js";
import { type Attempt, type AttemptQuery, attemptsOf, recordAttempts } from "../../store/delivery/attempts.js";
import { type Bounds, currentBounds, cursorBefore } from "../../store/delivery/outbox.js";
import {
  addSubscription,
  changeSubscription,
  findSubscription,
  type Owner,
  type Place,
  removeSubscription,
  type Subscription,
  subscriptionsOf,
} from "../../store/delivery/subscriptions.js";
import { checkHost } from "./guard.js";
import { newSecret, Sender } from "./sender.js";

/** Wallets cost nothing to make, so a limit for each is not enough. */
const MOST_OF_ALL_WALLETS = 1000;

const unknown = () => new NotFound("There is no webhook with that id. List them to see their ids.");

/** What is undefined stays as it is. */
export interface Changes {
  url?: string;
  description?: string | null;
  enabled?: boolean;
  filter?: FilterChanges;
}

/** The place with all that it owes due at once. */
const afresh = ({ cursor, owed }: Place): Place => ({ cursor, owed: owed.map(({ seq }) => ({ seq })) });

const firstKept = ({ prunedTime }: Bounds) => Math.floor(prunedTime ?? -1) + 1;

function found(subscription: Subscription | undefined): Subscription {
  if (!subscription) throw unknown();
  return subscription;
}

/** What one owner can do with webhooks. The CLI and the API share it. It needs no Temporal: workers notice changes. */
export class Webhooks {
  constructor(
    private readonly sql: Database,
    private readonly settings: Settings,
    private readonly owner: Owner = null,
  ) {}

  list(): Promise<Subscription[]> {
    return subscriptionsOf(this.sql, this.owner);
  }

  async get(id: string): Promise<Subscription> {
    return found(await findSubscription(this.sql, id, this.owner));
  }

  /** It gets the events that commit from now on. */
  async create({ url, description = null, filter }: Changes & { url: string }): Promise<Subscription> {
    this.#checkUrl(url);
    const { owner } = this;
    const id = `wh_${randomBytes(10).toString("hex")}`;
    const place = { cursor: (await currentBounds(this.sql)).last, owed: [] };
    const added = { id, owner, url, description, filter: mergeFilter({}, filter), secret: newSecret(), place };
    return addSubscription(this.sql, added, ({ own, ofWallets }) => {
      if (owner === null) return;
      const most = this.settings.WEBHOOKS_PER_WALLET;
      if (own >= most) throw new InputError(`A wallet may have ${counted(most, "webhook")}. Delete or change one.`);
      if (ofWallets >= MOST_OF_ALL_WALLETS) throw new InputError("Wallets have no webhooks left. Tell the operator.");
    });
  }

  /** Enabling it, or giving it another URL, makes all that it is owed due at once. */
  async change(id: string, { url, description, enabled, filter }: Changes): Promise<Subscription> {
    if (url) this.#checkUrl(url);
    const bounds = await currentBounds(this.sql);
    return this.#change(id, (present) => {
      const { cursor, owed } = present.place;
      if (enabled && (owed[0]?.seq ?? cursor + 1) <= bounds.pruned) {
        throw new Expired(
          "Events that this webhook has not had are no longer kept. " +
            `Replay from ${isoOf(firstKept(bounds))} with skip to give them up, and then enable it.`,
        );
      }
      return {
        filter: mergeFilter(present.filter, filter),
        ...(url && { url }),
        ...(description !== undefined && { description }),
        ...((url ?? enabled) && { place: afresh(present.place) }),
        ...(enabled !== undefined && { disabledAt: enabled ? null : new Date(), failure: null }),
      };
    });
  }

  async delete(id: string): Promise<void> {
    if (!(await removeSubscription(this.sql, id, this.owner))) throw unknown();
  }

  /** The old secret signs too for `overlapSeconds`. */
  rotate(id: string, overlapSeconds: number): Promise<Subscription> {
    const oldSecretUntil = new Date(Date.now() + 1000 * overlapSeconds);
    return this.#change(id, ({ secret }) => ({ secret: newSecret(), oldSecret: secret, oldSecretUntil }));
  }

  /** Sends the events since `from` again. With `skip`, it gives up the older ones that are still owed. */
  async replay(id: string, from: number, skip = false): Promise<Subscription> {
    if (from > now()) throw new InputError(`${isoOf(from)} is in the future. Replay from an earlier time.`);
    const bounds = await currentBounds(this.sql);
    if (from < firstKept(bounds)) {
      throw new Expired(`Events that old are no longer kept. Replay from ${isoOf(firstKept(bounds))} or later.`);
    }
    const start = (await cursorBefore(this.sql, from)) ?? bounds.last;
    return this.#change(id, ({ place }) => {
      const owed = skip ? [] : place.owed.filter(({ seq }) => seq <= start);
      return { place: afresh({ cursor: skip ? start : Math.min(start, place.cursor), owed }) };
    });
  }

  /** Sends one `webhook.test` from this process, even if the webhook is disabled. It is not retried. */
  async test(id: string): Promise<Attempt> {
    const subscription = await this.get(id);
    const sender = new Sender(this.settings);
    const message = { eventId: randomUUID(), type: "webhook.test", timestamp: new Date().toISOString(), data: { id } };
    const { time, eventId, type, durationMs, status, error } = await sender.send(subscription, message);
    const attempt = { time, eventId, type, durationMs, status, error };
    await Promise.all([recordAttempts(this.sql, id, [attempt]), sender.close()]);
    return attempt;
  }

  async attempts(id: string, query: AttemptQuery): Promise<(Attempt & { id: string })[]> {
    await this.get(id);
    return attemptsOf(this.sql, id, query);
  }

  #checkUrl(url: string): void {
    checkHost(new URL(url).hostname, this.settings.WEBHOOK_ALLOW_PRIVATE);
  }

  async #change(id: string, change: (present: Subscription) => Partial<Subscription>): Promise<Subscription> {
    return found(await changeSubscription(this.sql, id, this.owner, change));
  }
}
