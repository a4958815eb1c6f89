import { ensure } from "../model/collections.js";
import type { CallMade } from "../sources/meter.js";
import type { Sql } from "../store/database.js";
import { addUsage, type Usage } from "../store/usage.js";

/** Counts calls in memory and adds them up in PostgreSQL, where one scrape sees those of every worker. */
export class UsageMeter {
  readonly #counts = new Map<string, Usage>();

  constructor(private readonly sql: Sql) {}

  readonly count = ({ chain, bridge, method, failed }: CallMade): void => {
    const usage = ensure(this.#counts, `${chain} ${bridge} ${method}`, () => ({
      chain,
      bridge,
      method,
      calls: 0,
      errors: 0,
    }));
    usage.calls++;
    if (failed) usage.errors++;
  };

  async flush(): Promise<void> {
    const counted = [...this.#counts.values()]
      .filter(({ calls }) => calls > 0)
      .map((usage) => [usage, { ...usage }] as const);
    if (counted.length === 0) return;
    await addUsage(
      this.sql,
      counted.map(([, sent]) => sent),
    );
    for (const [usage, sent] of counted) {
      usage.calls -= sent.calls;
      usage.errors -= sent.errors;
    }
  }
}
