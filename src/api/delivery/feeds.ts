import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Tail } from "../../delivery/tail.js";
import { type Filter, isWanted, type OutboxEvent } from "../../model/events.js";
import { Expired, InputError } from "../../model/fault.js";
import { batched } from "../../runtime/async.js";
import { warnOnce } from "../../runtime/log.js";
import { explain } from "../../runtime/secrets.js";
import { databaseUrl, type Settings } from "../../runtime/settings.js";
import { connect, type Database } from "../../store/database.js";
import { currentBounds } from "../../store/delivery/outbox.js";
import { HttpError } from "../http/errors.js";
import type { Snapshots } from "../snapshot.js";
import { type Line, type Message, messageOf } from "./lines.js";
import { LiveVolumes } from "./live-volumes.js";

export const VOLUME_UPDATED = "volume.updated";

/** Keeps proxies from closing a quiet line, and a quiet client's last id from growing old. */
const POSITION_MS = 15_000;
const OUTAGE_MS = 1000;
const START_AGAIN = "Read what you missed from /v1/transfers, and connect without an id.";

/** The feed clients of one API process. They have connections to PostgreSQL that slow queries cannot take. */
export class Feeds {
  readonly #sql: Database;
  readonly #tail: Tail;
  readonly #volumes: LiveVolumes;
  readonly #lines = new Set<Line>();
  readonly #messages = new WeakMap<OutboxEvent, Message>();
  #isClosed = false;

  /** One look serves all clients that arrive together, as they do after a restart. */
  readonly #bounds = batched(async () => [await currentBounds(this.#sql)]);

  constructor(
    private readonly settings: Settings,
    snapshots: Snapshots,
  ) {
    this.#sql = connect(databaseUrl(settings), { connections: 4, statementTimeoutMs: 20_000 });
    this.#tail = new Tail(this.#sql);
    this.#volumes = new LiveVolumes(this.#sql, snapshots);
  }

  get #isFull(): boolean {
    return this.#lines.size >= this.settings.FEED_MAX_CLIENTS;
  }

  /** The cursor at which a new client begins: the one that it brings, if that is still good, or the present. */
  async admit(after: number | undefined): Promise<number> {
    const { last, pruned } = await this.#bounds("all");
    if (this.#isFull) {
      throw new HttpError(503, "The feed has all the clients that it takes. Try again shortly.", {
        "retry-after": "5",
      });
    }
    if (after === undefined) return last;
    if (after < pruned) throw new Expired(`The events after ${after} are no longer kept. ${START_AGAIN}`);
    if (after > last) throw new InputError(`There is no event ${after} here: the last is ${last}. ${START_AGAIN}`);
    return after;
  }

  /** Sends what follows `cursor` until the client leaves or stops reading. */
  async serve(line: Line, socket: Socket, filter: Filter, cursor: number): Promise<void> {
    // Clients that were admitted together may be too many.
    if (this.#isFull) {
      line.end();
      return;
    }
    this.#lines.add(line);
    const gone = new AbortController();
    socket.once("close", () => gone.abort());
    try {
      for await (const messages of this.#batches(filter, cursor, () => !socket.destroyed && !this.#isClosed)) {
        if (this.#isClosed) break;
        line.send(messages);
        if (!line.buffer.writableNeedDrain) continue;
        const drop = setTimeout(() => socket.destroy(), 1000 * this.settings.FEED_SLOW_SECONDS);
        await once(line.buffer, "drain", { signal: gone.signal }).finally(() => clearTimeout(drop));
      }
      line.end();
    } catch (error) {
      if (!socket.destroyed) warnOnce("feed", { error: explain(error) }, "A feed failed");
      socket.destroy();
    } finally {
      this.#lines.delete(line);
    }
  }

  /** Ends every line. Its client resumes elsewhere. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const line of this.#lines) line.end();
    await this.#sql.end({ timeout: 1 });
  }

  async *#batches(filter: Filter, cursor: number, isOpen: () => boolean): AsyncGenerator<Message[]> {
    const changedVolumes = filter.events?.includes(VOLUME_UPDATED) ? this.#volumes.watch(filter) : undefined;
    for (let positionAt = 0; isOpen();) {
      if (performance.now() >= positionAt) {
        positionAt = performance.now() + POSITION_MS;
        yield [messageOf("feed.position", {}, cursor)];
      }
      const events = await this.#tail.after(cursor).catch((error: unknown) => this.#outlast(error));
      if (events instanceof Expired) {
        yield [messageOf("feed.expired", { message: `${events.message} ${START_AGAIN}` })];
        return;
      }
      cursor = events.at(-1)?.seq ?? cursor;
      const messages = events.filter((event) => isWanted(filter, event)).map((event) => this.#messageOf(event));
      const volumes = changedVolumes?.();
      if (volumes) messages.push(messageOf(VOLUME_UPDATED, volumes));
      if (messages.length > 0) yield messages;
    }
  }

  /** Clients stay connected while PostgreSQL is away. */
  async #outlast(error: unknown): Promise<Expired | OutboxEvent[]> {
    if (error instanceof Expired) return error;
    if (this.#isClosed) return [];
    warnOnce("feed", { error: explain(error) }, "The feed cannot read the outbox");
    return sleep(OUTAGE_MS, []);
  }

  #messageOf(event: OutboxEvent): Message {
    const message = this.#messages.get(event) ?? messageOf(event.type, event.data, event.seq, event.timestamp);
    this.#messages.set(event, message);
    return message;
  }
}
