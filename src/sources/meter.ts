import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { Fault } from "../model/fault.js";
import { explain } from "../runtime/secrets.js";
import { bookSeconds } from "../store/ceilings.js";
import type { Sql } from "../store/database.js";

export interface CallMade {
  chain: string;
  bridge: string;
  method: string;
  failed: boolean;
}

/** What one backfill spends. */
export interface Tab {
  /** Throws where the calls would overrun its budget, unless they serve other streams too. */
  charge(calls: number, isShared: boolean): Promise<void>;
  /** Notes how long a request took. */
  waited?(ms: number): void;
}

/** Work on history runs on a tab. All its calls are charged there, and go to a chain's archive if it has one. */
export const onTab = new AsyncLocalStorage<Tab>();

interface Terms {
  /** The setting that lists the endpoints. */
  setting?: string;
  /** The most calls in any second. */
  ceiling?: number;
  /** Where the processes that share the ceiling take turns. */
  sql?: Sql;
}

/** Stands between a source and its endpoints: it charges calls, keeps them under the ceiling, and counts them. */
export class Meter {
  readonly setting: string | undefined;
  readonly mostBatch: number;
  /** Calls a second. A batch arrives at once, so this leaves room for one under the ceiling. */
  readonly mostRate: number;
  readonly #sql: Sql | undefined;
  /** Backfills book one request at a time, so that work at the head never queues behind many. */
  readonly #inTurn = pLimit(1);

  constructor(
    readonly count: (call: CallMade) => void = () => undefined,
    { setting, ceiling, sql }: Terms = {},
  ) {
    this.setting = setting;
    this.mostBatch = ceiling ? Math.max(2, Math.floor(ceiling / 5)) : Infinity;
    this.mostRate = ceiling ? Math.max(ceiling / 2, ceiling - this.mostBatch) : Infinity;
    this.#sql = ceiling ? sql : undefined;
  }

  async pass<T>(calls: number, urgent: boolean, request: () => Promise<T>): Promise<T> {
    const tab = onTab.getStore();
    try {
      await tab?.charge(calls, urgent);
      await this.#book(calls, urgent);
    } catch (error) {
      // Anything but a `Fault` would be blamed on the rule that made the call.
      throw error instanceof Fault ? error : new Fault("unavailable", `PostgreSQL: ${explain(error)}`);
    }
    const sentAt = performance.now();
    return request().finally(() => tab?.waited?.(performance.now() - sentAt));
  }

  async #book(calls: number, urgent: boolean): Promise<void> {
    const [sql, { setting, mostRate }] = [this.#sql, this];
    if (!sql || !setting) return;
    const book = async () => sleep(await bookSeconds(sql, setting, calls / mostRate));
    await (urgent ? book() : this.#inTurn(book));
  }
}
