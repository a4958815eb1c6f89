import { raiseAlerts } from "../src/delivery/alerts.js";
import { readChunk } from "../src/ingest/chunk.js";
import { followHead } from "../src/ingest/head.js";
import { planFollow, planRange, startBackfill, unfinalPart } from "../src/ingest/plans.js";
import { priceAwaited } from "../src/ingest/pricing.js";
import { rollUpDays, rollUpHour } from "../src/ingest/rollups.js";
import type { Services } from "../src/ingest/services.js";
import type {
  Account,
  BackfillOrder,
  BackfillStatus,
  ChunkOrder,
  FollowOrder,
  HeadOrder,
  Outcome,
} from "../src/model/orders.js";
import { type Party, partyOf, streamsOf } from "../src/model/party.js";
import type { Range } from "../src/model/ranges.js";
import type { StreamKey } from "../src/model/stream.js";
import type { Actor } from "../src/store/actions.js";
import { endBackfill } from "../src/store/backfills.js";
import { forgetFailures, setFollowing, setPaused } from "../src/store/control.js";
import { loadStream } from "../src/store/streams.js";
import { guarded } from "./guard.js";

export function createActivities(services: Services) {
  const { sql, settings } = services;
  const load = (party: Party) => Promise.all(streamsOf(party).map((key) => loadStream(sql, key)));
  return {
    planFollow: (order: FollowOrder) => guarded(services, partyOf(order.stream), () => planFollow(services, order)),
    followHead: (order: HeadOrder) =>
      guarded(services, partyOf(order.stream), (run) => followHead(services, order, run)),
    stopFollowing: (stream: StreamKey) => guarded(services, undefined, () => setFollowing(sql, [stream], false)),

    startBackfill: (order: BackfillOrder) => guarded(services, order, () => startBackfill(services, order)),
    planRange: (party: Party, range: Range, account: Account) =>
      guarded(services, { ...party, account }, () => planRange(services, party, range)),
    readChunk: (order: ChunkOrder) => guarded(services, order, (run) => readChunk(services, order, run)),
    priceStreams: (party: Party) =>
      guarded(services, undefined, async ({ signal }) => {
        for (const stream of await load(party)) await priceAwaited(services, stream, { signal });
      }),
    unfinalPart: (party: Party, range: Range) =>
      guarded(services, undefined, async () => unfinalPart(await load(party), range)),
    endBackfill: (order: BackfillOrder, outcome: Outcome, status: BackfillStatus) =>
      guarded(services, undefined, async () => {
        if (outcome === "cancelled") await forgetFailures(sql, streamsOf(order));
        await endBackfill(sql, order.account.number, outcome, status);
      }),

    isPaused: (party: Party) =>
      guarded(services, undefined, async () => (await load(party)).every(({ isPaused }) => isPaused)),
    setPaused: (party: Party, isPaused: boolean, by: Actor) =>
      guarded(services, undefined, async () => (await setPaused(sql, streamsOf(party), isPaused, by)).length),

    rollUpHour: () => guarded(services, undefined, ({ signal }) => rollUpHour(services, signal)),
    rollUpDays: () => guarded(services, undefined, ({ signal }) => rollUpDays(services, signal)),
    raiseAlerts: () => guarded(services, undefined, () => raiseAlerts(sql, settings)),
  };
}

export type Activities = ReturnType<typeof createActivities>;
