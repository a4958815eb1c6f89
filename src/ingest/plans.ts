import type { BackfillOrder, FollowOrder, HeadReport, Plan } from "../model/orders.js";
import { gaps, type Range, totalSize, union } from "../model/ranges.js";
import { cursorOf, rewound, type StreamKey, type Tip, unread } from "../model/stream.js";
import { streamsAwaitingPrices } from "../store/awaited-prices.js";
import { setFollowFrom } from "../store/control.js";
import { loadStream, raiseEpoch, reportHead } from "../store/streams.js";
import { firstPosition, rangeBetween } from "./bounds.js";
import { FAR_BEHIND } from "./head.js";
import { Ingest, isOutdated } from "./ingest.js";
import type { Services } from "./services.js";

/** Keeps a plan small, however ragged the coverage. */
const MOST_RANGES = 100;

function firstBlockOf({ registry }: Services, { bridge, chain }: StreamKey): number {
  const firstBlocks: Partial<Record<string, number>> = registry.bridge(bridge).firstBlocks ?? {};
  return firstBlocks[chain] ?? 0;
}

/** Opens a stream that may have lain idle through a reorg, and rewinds it if so. */
async function openChecked(services: Services, key: StreamKey): Promise<{ ingest: Ingest; tip: Tip }> {
  const ingest = await Ingest.open(services, key, { urgent: true });
  const tip = await ingest.source.tip();
  await ingest.checkFork(tip).catch((error: unknown) => {
    if (!isOutdated(error)) throw error;
  });
  return { ingest, tip };
}

export async function planRange(services: Services, key: StreamKey, range: Range): Promise<Plan> {
  const { ingest, tip } = await openChecked(services, key);
  const { stream } = ingest;
  const lost = rewound(stream, tip.head.position);
  return {
    todo: union([...unread(stream, range, tip.finalized), ...lost]).slice(0, MOST_RANGES),
    uncovered: totalSize(union([...gaps(range, stream.covered), ...lost])),
    unsettled: totalSize(gaps(range, stream.settled)),
    isPriced: (await streamsAwaitingPrices(services.sql)).every(({ id }) => id !== stream.id),
    unit: stream.unit,
  };
}

export async function startBackfill(
  services: Services,
  { stream, from, to, reindex }: BackfillOrder,
): Promise<{ range: Range; plan: Plan }> {
  const source = services.sources.feeding(services.registry.bridge(stream.bridge), stream.chain);
  const asked = await rangeBetween(source, from, to);
  const range = { from: Math.max(asked.from, firstBlockOf(services, stream)), to: asked.to };
  if (reindex) await source.forget?.(range);
  if (reindex) await raiseEpoch(services.sql, (await loadStream(services.sql, stream)).id);
  return { range, plan: await planRange(services, stream, range) };
}

/** Fixes where a follower begins, and lists what it should walk in chunks before it goes to the head. */
export async function planFollow(
  services: Services,
  { stream: key, from }: FollowOrder,
): Promise<HeadReport & Pick<Plan, "todo" | "unit">> {
  const { ingest, tip } = await openChecked(services, key);
  const { stream, source } = ingest;
  const head = tip.head.position;
  const asked = from ? await firstPosition(source, from) : (stream.followFrom ?? head);
  const start = Math.max(asked, firstBlockOf(services, key));
  await setFollowFrom(services.sql, stream.id, start, ingest.reader.isAllNews ? start - 1 : head);
  await reportHead(services.sql, stream.id, tip.head, false);
  const behind = unread(stream, { from: start, to: tip.finalized }, tip.finalized);
  const todo = [...rewound(stream, Math.min(start - 1, head)), ...(totalSize(behind) > FAR_BEHIND ? behind : [])].slice(
    0,
    MOST_RANGES,
  );
  return { isPaused: stream.isPaused, cursor: cursorOf(stream.covered, start), head, todo, unit: stream.unit };
}
