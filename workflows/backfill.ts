import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import { continueAsNew, startChild } from "@temporalio/workflow";
import { settleId } from "../src/model/names.js";
import type { BackfillOrder, BackfillStatus, ChunkDone, Plan } from "../src/model/orders.js";
import { type Range, totalSize, union } from "../src/model/ranges.js";
import { spellPositions, type StreamKey } from "../src/model/stream.js";
import { activities } from "./activities.js";
import { settle } from "./settle.js";
import { Supervisor } from "./supervisor.js";
import { type Trail, walk } from "./walk.js";

interface Carried {
  status: BackfillStatus;
  trail: Trail;
}

/** The backfill ends once its range is stored. What it read above finality is another workflow's to read again. */
async function settleLater(stream: StreamKey, range: Range): Promise<void> {
  try {
    await startChild(settle, {
      workflowId: settleId(stream, range),
      args: [stream, range],
      parentClosePolicy: "ABANDON",
      cancellationType: "ABANDON",
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

/** Reads the gaps in a range's coverage, or with `reindex` all of it, and ends when all is stored and priced. */
export async function backfill(order: BackfillOrder, carried?: Carried): Promise<BackfillStatus> {
  const { stream, reindex: isRepair = false } = order;
  const status = carried?.status ?? { phase: "starting", isPaused: false, added: 0, removed: 0, quarantined: 0 };
  const trail = carried?.trail ?? { todo: [] };
  const supervisor = new Supervisor({
    stream,
    status,
    details: () => ({
      Range: status.range && spellPositions(status.range, status.unit),
      [status.unit === "second" ? "Seconds left" : "Blocks left"]: status.left,
      "Transfers added": status.added,
    }),
    fatal: ["misconfigured", "history-gone", "key-missing"],
    ignoresPause: isRepair,
  });

  function count({ added, removed, quarantined }: ChunkDone): void {
    status.added += added;
    status.removed += removed;
    status.quarantined += quarantined;
    status.left = totalSize(trail.todo);
    supervisor.progressed();
  }

  async function begin(): Promise<Plan> {
    if (status.range) return activities().planRange(stream, status.range);
    const { range, plan } = await activities().startBackfill(order);
    status.range = range;
    status.unit = plan.unit;
    return isRepair ? { ...plan, todo: union([range]), uncovered: totalSize(union([range])) } : plan;
  }

  async function round(): Promise<boolean> {
    if (trail.todo.length === 0) {
      const isFirst = !status.range;
      const plan = await begin();
      // Once all is covered, blocks that became final meanwhile are left to `settle`, or a fast chain would never let go.
      if (plan.uncovered === 0 && (!isFirst || plan.todo.length === 0)) return finish(plan);
      trail.todo = plan.todo;
      status.left = totalSize(plan.todo);
    }
    supervisor.show({ phase: "reading" });
    await walk({ stream, isRepair }, trail, count);
    return false;
  }

  async function finish({ unsettled, isPriced }: Plan): Promise<boolean> {
    status.left = 0;
    if (!isPriced) {
      supervisor.show({ phase: "pricing" });
      await activities().priceStream(stream);
    }
    if (unsettled > 0 && status.range) await settleLater(stream, status.range);
    supervisor.show({ phase: "done", error: undefined });
    return true;
  }

  return (await supervisor.run(round)) ? status : continueAsNew<typeof backfill>(order, { status, trail });
}
