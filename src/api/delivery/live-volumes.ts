import { ensure } from "../../model/collections.js";
import { type Filter, fitsToken } from "../../model/events.js";
import { DAY, dayOf, isoOf } from "../../model/time.js";
import { spellUsd } from "../../model/value.js";
import { warnOnce } from "../../runtime/log.js";
import { explain } from "../../runtime/secrets.js";
import type { Sql } from "../../store/database.js";
import { findVolumes, type Sums, type VolumeRow } from "../../store/reads/volumes.js";
import { idsOf, type Snapshots } from "../snapshot.js";
import { e8Of } from "../usd.js";

const REFRESH_MS = 500;
const MOST_ROWS = 1_000_000;

const totalOf = (sums: readonly Sums[]) => ({
  usd: spellUsd(sums.reduce((total, { usd }) => total + e8Of(usd), 0n)),
  transfers: sums.reduce((total, { transfers }) => total + transfers, 0),
  unpriced: sums.reduce((total, { unpriced }) => total + unpriced, 0),
});

interface Today {
  stamp: string;
  day: number;
  rows: VolumeRow[];
  /** By filter. */
  totals: Map<string, string>;
}

/** Today's volumes, read once for all feed clients, and only while some client asks and the data moves. */
export class LiveVolumes {
  #today: Today | undefined;
  /** Infinite while a read is under way. */
  #nextReadAt = 0;
  #checkedAt = -Infinity;

  constructor(
    private readonly sql: Sql,
    private readonly snapshots: Snapshots,
  ) {}

  /** Returns a function that gives the filter's totals if they differ from those it last gave. It never waits. */
  watch(filter: Filter): () => object | undefined {
    const key = JSON.stringify([filter.bridge, filter.chain, filter.token]);
    // What is in memory may be from long ago.
    const since = performance.now();
    let told: string | undefined;
    return () => {
      if (performance.now() >= this.#nextReadAt) void this.#read();
      const today = this.#today;
      if (!today || this.#checkedAt < since) return undefined;
      const totals = ensure(today.totals, key, () => {
        const rows = today.rows.filter((row) => fitsToken(filter, row));
        const deposits = totalOf(rows.map((row) => row.deposits));
        const withdrawals = totalOf(rows.map((row) => row.withdrawals));
        return JSON.stringify({ time: isoOf(today.day), deposits, withdrawals });
      });
      return totals === told ? undefined : (JSON.parse((told = totals)) as object);
    };
  }

  async #read(): Promise<void> {
    this.#nextReadAt = Infinity;
    try {
      const { stamp, hour, streams } = await this.snapshots.current();
      if (stamp !== this.#today?.stamp) {
        const day = dayOf(hour);
        const rows = await findVolumes(this.sql, {
          grain: "day",
          window: { from: day, to: day + DAY },
          streamIds: idsOf(streams),
          tokenIds: undefined,
          by: { bridge: true, chain: true, token: true },
          after: undefined,
          limit: MOST_ROWS,
        });
        this.#today = { stamp, day, rows, totals: new Map() };
      }
      this.#checkedAt = performance.now();
    } catch (error) {
      warnOnce("feed", { error: explain(error) }, "Live volumes cannot be read");
    }
    this.#nextReadAt = performance.now() + REFRESH_MS;
  }
}
