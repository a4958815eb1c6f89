import { type StreamStatus, streamStatuses } from "../store/status.js";
import type { Context } from "./context.js";
import type { Days } from "./ledger.js";

const total = (parts: Days[], column: keyof Days) =>
  parts.reduce((sum, days) => days[column].reduce((sum, value) => sum + value, sum), 0);

/** The registered bridges' streams. Their counts come from the ledger, which spares a read of every day. */
export async function statusesOf({ sql, snapshots, ledger }: Context): Promise<StreamStatus[]> {
  const snapshot = await snapshots.current();
  const [statuses, days] = await Promise.all([
    streamStatuses(sql, { totals: false }),
    ledger.allDays(snapshot, snapshot.streams),
  ]);
  const daysById = new Map(snapshot.streams.map(({ id }, i) => [id, days[i]]));
  return statuses.flatMap((status) => {
    const own = daysById.get(status.id);
    if (!own) return [];
    const transfers = total(own, "deposits") + total(own, "withdrawals");
    return [{ ...status, transfers, unpriced: total(own, "unpriced") }];
  });
}
