import { Fault } from "../model/fault.js";
import type { Account } from "../model/orders.js";
import { explain } from "../runtime/secrets.js";
import { onTab, type Tab } from "../sources/meter.js";
import { drawOnBudget, noteAttempt } from "../store/backfills.js";
import type { Sql } from "../store/database.js";

const NOTE_MS = 2000;

/** One activity's calls for a backfill. A budget is drawn on before each request, so no crash or second worker overruns it. */
export class BackfillTab implements Tab {
  calls = 0;
  /** In the budget. */
  left = Infinity;
  /** Whether its own budget has refused it. */
  isSpent = false;
  #noted = 0;

  constructor(
    private readonly sql: Sql,
    private readonly account: Account,
  ) {}

  async charge(calls: number, isShared: boolean): Promise<void> {
    const { budget } = this.account;
    try {
      if (budget !== undefined) this.left = await drawOnBudget(this.sql, budget, calls, isShared);
    } catch (error) {
      this.isSpent ||= isBudgetSpent(error);
      throw error;
    }
    this.calls += calls;
  }

  /** Runs `work` on this tab, and records what it spent and how it went. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    const timer = setInterval(() => void this.#note(), NOTE_MS);
    try {
      await this.charge(0, false);
      const result = await onTab.run(this, work);
      await this.#note(null);
      return result;
    } catch (error) {
      await this.#note(error instanceof Fault && error.kind === "paused" ? null : describe(error));
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  async #note(error?: string | null): Promise<void> {
    const calls = this.calls - this.#noted;
    this.#noted += calls;
    await noteAttempt(this.sql, this.account.number, calls, error).catch(() => (this.#noted -= calls));
  }
}

const describe = (error: unknown) => `${error instanceof Fault ? error.kind : "unavailable"}: ${explain(error)}`;

export const isBudgetSpent = (error: unknown): boolean => error instanceof Fault && error.kind === "budget-spent";
