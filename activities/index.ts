import { raiseAlerts } from "../src/delivery/alerts.js";
import { readChunk } from "../src/ingest/chunk.js";
import { followHead } from "../src/ingest/head.js";
import { planFollow, planRange, startBackfill } from "../src/ingest/plans.js";
import { priceAwaited } from "../src/ingest/pricing.js";
import { rollUpDays, rollUpHour } from "../src/ingest/rollups.js";
import type { Services } from "../src/ingest/services.js";
import type { BackfillOrder, ChunkOrder, FollowOrder, HeadOrder } from "../src/model/orders.js";
import type { Range } from "../src/model/ranges.js";
import type { StreamKey } from "../src/model/stream.js";
import { type Pause, setFollowing, setPause } from "../src/store/control.js";
import { loadStream } from "../src/store/streams.js";
import { guarded } from "./guard.js";

export function createActivities(services: Services) {
  const { sql, settings } = services;
  return {
    planFollow: (order: FollowOrder) => guarded(services, order.stream, () => planFollow(services, order)),
    followHead: (order: HeadOrder) => guarded(services, order.stream, (run) => followHead(services, order, run)),
    stopFollowing: (stream: StreamKey) => guarded(services, undefined, () => setFollowing(sql, [stream], false)),

    startBackfill: (order: BackfillOrder) => guarded(services, order.stream, () => startBackfill(services, order)),
    planRange: (stream: StreamKey, range: Range) => guarded(services, stream, () => planRange(services, stream, range)),
    readChunk: (order: ChunkOrder) => guarded(services, order.stream, (run) => readChunk(services, order, run)),
    priceStream: (stream: StreamKey) =>
      guarded(services, undefined, async ({ signal }) =>
        priceAwaited(services, await loadStream(sql, stream), { signal }),
      ),

    isPaused: (stream: StreamKey) => guarded(services, undefined, async () => (await loadStream(sql, stream)).isPaused),
    setPause: (stream: StreamKey, pause?: Pause) =>
      guarded(services, undefined, async () => (await setPause(sql, [stream], pause)).length),

    rollUpHour: () => guarded(services, undefined, ({ signal }) => rollUpHour(services, signal)),
    rollUpDays: () => guarded(services, undefined, ({ signal }) => rollUpDays(services, signal)),
    raiseAlerts: () => guarded(services, undefined, () => raiseAlerts(sql, settings)),
  };
}

export type Activities = ReturnType<typeof createActivities>;
