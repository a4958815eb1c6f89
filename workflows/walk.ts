import { workflowInfo } from "@temporalio/workflow";
import { unique } from "../src/model/collections.js";
import type { ChunkDone, ChunkOrder } from "../src/model/orders.js";
import { gaps, type Range, spellRange, totalSize, union } from "../src/model/ranges.js";
import { activities } from "./activities.js";

const CHUNKS_IN_FLIGHT = 4;
const STEPS_A_CHUNK = 8;
/** Until a chunk has measured the traffic. */
const FIRST_CHUNK = 500;

/** A walk's place. It outlasts a failure and a continue-as-new. */
export interface Trail {
  todo: Range[];
  pace?: number;
  /** The bridges that the others went on without, and a position before which none of them missed anything. */
  leftBehind?: { bridges: string[]; from: number };
}

const onTrail = (bridges: readonly string[], { leftBehind }: Trail): string[] =>
  bridges.filter((bridge) => !leftBehind?.bridges.includes(bridge));

/** Reads the trail's ranges, one activity a chunk and several in flight. It stops early when the history is long. */
export async function walk(
  order: Omit<ChunkOrder, "range" | "pace">,
  trail: Trail,
  onChunk: (done: ChunkDone) => void,
): Promise<void> {
  const whole = trail.todo;
  const inFlight = new Map<Range, Promise<void>>();
  const failures: unknown[] = [];
  const untaken = () => trail.todo.flatMap((range) => gaps(range, union([...inFlight.keys()])));

  async function read(range: Range): Promise<void> {
    try {
      const chunk = { ...order, bridges: onTrail(order.bridges, trail), range, pace: trail.pace };
      const done = await activities({ summary: spellRange(range) }).readChunk(chunk);
      if (done.leftBehind.length > 0) {
        const { bridges = [], from = trail.todo[0]?.from ?? range.from } = trail.leftBehind ?? {};
        trail.leftBehind = { bridges: unique([...bridges, ...done.leftBehind]), from };
      }
      trail.todo = trail.todo.flatMap((left) => gaps(left, [{ from: range.from, to: done.next - 1 }]));
      trail.pace = done.pace;
      onChunk(done);
    } catch (error) {
      failures.push(error);
    }
    inFlight.delete(range);
  }

  for (;;) {
    const free = onTrail(order.bridges, trail).length > 0 ? untaken() : [];
    const [next] = free;
    const { pace } = trail;
    // Chunks that ran side by side from the start could spend a small budget before any of them stored a block.
    const hasRoom = inFlight.size < (pace === undefined && order.account?.hasBudget ? 1 : CHUNKS_IN_FLIGHT);
    if (next && hasRoom && failures.length === 0 && !workflowInfo().continueAsNewSuggested) {
      // Chunks shrink towards the end, so that the last ones finish together.
      const share = Math.ceil(totalSize(trail.todo) / CHUNKS_IN_FLIGHT);
      const size =
        pace === undefined ? FIRST_CHUNK : Math.min(pace * STEPS_A_CHUNK, Math.max(share, Math.ceil(pace / 2)));
      const range = { from: next.from, to: Math.min(next.to, next.from + size - 1) };
      inFlight.set(range, read(range));
    } else if (inFlight.size > 0) await Promise.race(inFlight.values());
    else break;
  }
  if (failures.length > 0) throw failures[0];
  if (onTrail(order.bridges, trail).length > 0) return;
  // Chunks side by side have each lost another bridge. One goes on alone, so that its failure is thrown.
  trail.leftBehind?.bridges.pop();
  trail.todo = whole;
  await walk(order, trail, onChunk);
}
