import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { ensure } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import type { ChunkDone, ChunkOrder } from "../model/orders.js";
import { spellStream, unread } from "../model/stream.js";
import type { Source } from "../sources/source.js";
import { Ingest, isOutdated } from "./ingest.js";
import { FIRST_PACE, nextPace } from "./pace.js";
import type { Run } from "./run.js";
import type { Services } from "./services.js";

/** A chunk that takes longer hands the rest back, to be shared out again. */
const CHUNK_MS = 10_000;
const MOST_CONFLICTS = 10;
/** Bounds a chain's memory, however many backfills are on it. */
const STEPS_A_CHAIN = 4;

const turns = new Map<Source, LimitFunction>();

/** Reads and commits a range step by step, skipping what is there already. */
export async function readChunk(services: Services, order: ChunkOrder, run: Run): Promise<ChunkDone> {
  const { range, isRepair } = order;
  const ingest = await Ingest.open(services, order.stream, { isRepair, signal: run.signal });
  // A stream that waits for an explorer has turns of its own.
  const inTurn = ensure(turns, ingest.reader.source ?? ingest.source, () => pLimit(STEPS_A_CHAIN));
  const deadline = performance.now() + CHUNK_MS;
  const done: ChunkDone = { next: range.from, pace: order.pace ?? FIRST_PACE, added: 0, removed: 0, quarantined: 0 };

  async function step(): Promise<void> {
    if (!isRepair && (await services.isPaused(ingest.stream.id)))
      throw new Fault("paused", `${spellStream(order.stream)} is paused`);
    const tip = await ingest.source.tip();
    const rest = { from: done.next, to: range.to };
    const [gap] = isRepair ? [rest] : unread(ingest.stream, rest, tip.finalized);
    done.next = gap?.from ?? range.to + 1;
    if (!gap) return;
    run.report({ block: gap.from });
    const startedAt = performance.now();
    const fetched = await ingest.fetch({ from: gap.from, to: Math.min(gap.to, gap.from + done.pace - 1) }, tip);
    done.pace = nextPace(done.pace, fetched.reading, performance.now() - startedAt);
    const { added, removed } = await ingest.commit(fetched);
    done.next = fetched.reading.range.to + 1;
    done.added += added;
    done.removed += removed;
    done.quarantined += fetched.reading.quarantined.length;
  }

  for (let conflicts = 0, steps = 0; done.next <= range.to && (steps === 0 || performance.now() < deadline);) {
    try {
      await inTurn(step);
      conflicts = 0;
      steps++;
    } catch (error) {
      if (!isOutdated(error) || ++conflicts > MOST_CONFLICTS) throw error;
      await sleep(100 * (conflicts - 1));
      await ingest.reload();
    }
  }
  return done;
}
