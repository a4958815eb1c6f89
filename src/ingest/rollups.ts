import type { StreamKey } from "../model/stream.js";
import { DAY, dayOf, HOUR, hourOf, hoursOfDay, now, type Window } from "../model/time.js";
import { log } from "../runtime/log.js";
import { reopenUnpriced, streamsAwaitingPrices } from "../store/awaited-prices.js";
import { closeDay, daysIn, mendTotals, type StreamDay } from "../store/rollups.js";
import { pruneShelves } from "../store/shelf.js";
import { priceAwaited } from "./pricing.js";
import type { Services } from "./services.js";

/** For this long, a token without a price is asked about again each day. */
const RETRY_UNPRICED = 7 * DAY;

/** Ingest keeps the totals right, so one that needs mending is news. */
async function mend(
  { bulkSql }: Services,
  { streamId, bridge, chain, day }: StreamDay,
  hours: number[],
): Promise<boolean> {
  const wasOff = await mendTotals(bulkSql, streamId, hours);
  if (wasOff) log.warn({ bridge, chain, day }, "totals differed from their rows and were recomputed");
  return wasOff;
}

/** Goes on past a stream that fails, and then throws its error. */
async function settlePrices(services: Services, signal?: AbortSignal, only?: ReadonlySet<number>): Promise<void> {
  const failures: unknown[] = [];
  for (const stream of await streamsAwaitingPrices(services.bulkSql, { provisional: true })) {
    if (only && !only.has(stream.id)) continue;
    await priceAwaited(services, stream, { provisional: true, signal }).catch((error: unknown) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

/** Checks the totals of the hour that has just closed, and settles provisional prices. */
export async function rollUpHour(services: Services, signal: AbortSignal): Promise<void> {
  const hour = hourOf(now()) - HOUR;
  for (const day of await daysIn(services.bulkSql, { from: hour, to: hour + HOUR }, { onlyChanged: true })) {
    signal.throwIfAborted();
    await mend(services, day, [hour]);
  }
  await pruneShelves(services.bulkSql);
  await settlePrices(services, signal);
}

interface Aggregation {
  streams?: readonly StreamKey[];
  onlyChanged?: boolean;
  signal?: AbortSignal;
}

/** Recomputes the days that touch `window`, and builds the address totals of those that have closed. */
export async function aggregate(
  services: Services,
  window: Window,
  options: Aggregation,
): Promise<{ days: number; mended: number }> {
  const days = await daysIn(services.bulkSql, window, options);
  let mended = 0;
  for (const day of days) {
    options.signal?.throwIfAborted();
    if (await mend(services, day, hoursOfDay(day.day))) mended++;
    if (day.day < dayOf(now())) await closeDay(services.bulkSql, day);
  }
  return { days: days.length, mended };
}

/** Asks again for the prices that a window's transfers lack. */
export async function retryUnpriced(services: Services, window: Window, options: Aggregation): Promise<void> {
  const ids = new Set((await daysIn(services.bulkSql, window, options)).map(({ streamId }) => streamId));
  for (const id of ids) await reopenUnpriced(services.bulkSql, id, window);
  await settlePrices(services, options.signal, ids);
}

export async function rollUpDays(services: Services, signal: AbortSignal): Promise<void> {
  const today = dayOf(now());
  try {
    await retryUnpriced(services, { from: today - RETRY_UNPRICED, to: today }, { signal });
  } finally {
    await aggregate(services, { from: 0, to: today }, { onlyChanged: true, signal });
  }
}
