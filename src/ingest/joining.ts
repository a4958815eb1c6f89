// Joins the legs of transfers after they are stored, so that writing them costs no more than a note of their hours.
import { groupBy, slices } from "../model/collections.js";
import { hourOf } from "../model/time.js";
import type { Database, Sql } from "../store/database.js";
import {
  backlog,
  legsWithKeys,
  lockJoining,
  rebuildRoutes,
  setMates,
  type StreamHour,
  syncLegs,
  takeUnjoined,
  waitForJoining,
} from "../store/legs.js";
import { pair } from "./pairing.js";

/** History that changed this recently means that a backfill is running. */
const BUSY_SECONDS = 3;
/** A backfill that lasts longer than this shares the database with one batch a round. */
const PATIENCE_SECONDS = 60;
const ROUND_MS = 2000;
const HOURS_AT_ONCE = 24;

async function join(sql: Sql, hours: readonly StreamHour[]): Promise<void> {
  const legs = await legsWithKeys(sql, await syncLegs(sql, hours));
  const changes = [...groupBy(legs, ({ key }) => key).values()].flatMap((group) => {
    const mates = pair(group);
    return group
      .map((leg) => ({ leg, mate: mates.get(leg) }))
      .filter(({ leg, mate }) => leg.mateId !== (mate?.id ?? null));
  });
  await setMates(sql, changes);
  const rejoined = changes.map(({ leg }) => ({ streamId: leg.streamId, hour: hourOf(leg.time) }));
  await rebuildRoutes(sql, [...hours, ...rejoined]);
}

/** Joins one batch of live or of past hours, and says whether there was one. */
export function joinBatch(database: Database, isLive: boolean): Promise<boolean> {
  return database.begin(async (sql) => {
    const hours = (await lockJoining(sql)) ? await takeUnjoined(sql, isLive) : [];
    if (hours.length > 0) await join(sql, hours);
    return hours.length > 0;
  });
}

/** Joins hours in the transaction that changed them, where a change cannot wait for a worker. */
export async function joinNow(sql: Sql, hours: readonly StreamHour[]): Promise<void> {
  if (hours.length === 0) return;
  await waitForJoining(sql);
  for (const some of slices(hours, HOURS_AT_ONCE)) await join(sql, some);
}

/** One round: what is live at once, and history when that holds up no backfill. */
export async function joinJourneys(database: Database): Promise<void> {
  const deadline = performance.now() + ROUND_MS;
  do {
    const { hasLive, oldest, newest } = await backlog(database);
    if (hasLive) await joinBatch(database, true);
    if (oldest === null || newest === null) return;
    const isBusy = newest < BUSY_SECONDS;
    if (isBusy && oldest < PATIENCE_SECONDS) return;
    if (!(await joinBatch(database, false)) || isBusy) return;
  } while (performance.now() < deadline);
}
