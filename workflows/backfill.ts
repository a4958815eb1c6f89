import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import { ApplicationFailure, CancellationScope, continueAsNew, isCancellation, startChild } from "@temporalio/workflow";
import { settleId } from "../src/model/names.js";
import type { Account, BackfillOrder, BackfillStatus, ChunkDone, Outcome, Plan } from "../src/model/orders.js";
import type { Party } from "../src/model/party.js";
import { type Range, totalSize, union } from "../src/model/ranges.js";
import { spellPositions } from "../src/model/stream.js";
import { activities } from "./activities.js";
import { settle } from "./settle.js";
import { Supervisor } from "./supervisor.js";
import { type Trail, walk } from "./walk.js";

interface Carried {
  status: BackfillStatus;
  trail: Trail;
  /** The bridges that are on the trail, or were when it began. */
  walking: string[];
  /** Those that are not stored and priced yet. */
  unfinished: string[];
}

/** The backfill ends once its range is stored. What it read above finality is another workflow's to read again. */
async function settleLater(party: Party, range: Range, { number }: Account): Promise<void> {
  try {
    await startChild(settle, {
      workflowId: settleId(party, range),
      args: [party, range, { number, isExempt: true }],
      parentClosePolicy: "ABANDON",
      cancellationType: "ABANDON",
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}

function outcomeOf(error: unknown): Outcome | undefined {
  if (isCancellation(error)) return "cancelled";
  if (error instanceof ApplicationFailure) return error.type === "budget-spent" ? "over-budget" : "failed";
  return undefined;
}

/** Reads the gaps in a range's coverage, or with `reindex` all of it, and ends when all is stored and priced. */
export async function backfill(order: BackfillOrder, carried?: Carried): Promise<BackfillStatus> {
  const { chain, account, reindex: isRepair = false } = order;
  const state = carried ?? {
    status: { phase: "starting", isPaused: false, added: 0, removed: 0, quarantined: 0 },
    trail: { todo: [] },
    walking: order.bridges,
    unfinished: order.bridges,
  };
  const { status, trail } = state;
  const partyOf = (bridges: string[]) => ({ chain, bridges });
  const supervisor = new Supervisor({
    party: partyOf(order.bridges),
    unfinished: () => partyOf(state.unfinished),
    status,
    details: () => ({
      Number: account.number,
      Bridges: order.bridges.length > 1 ? order.bridges.join(", ") : undefined,
      Range: status.range && spellPositions(status.range, status.unit),
      [status.unit === "second" ? "Seconds left" : "Blocks left"]: status.left,
      "Transfers added": status.added,
    }),
    fatal: ["misconfigured", "history-gone", "key-missing"],
    ignoresPause: isRepair,
  });

  function measure(): void {
    status.left = totalSize(trail.todo);
    status.next = trail.leftBehind?.from ?? trail.todo[0]?.from;
  }

  function setOut(bridges: string[], todo: Range[]): void {
    state.walking = bridges;
    Object.assign(trail, { todo, leftBehind: undefined });
    measure();
  }

  function count({ added, removed, quarantined, hasStored, error }: ChunkDone): void {
    status.added += added;
    status.removed += removed;
    status.quarantined += quarantined;
    status.lastLoss = error ?? status.lastLoss;
    measure();
    if (hasStored) supervisor.progressed();
    else supervisor.show();
  }

  async function begin(): Promise<void> {
    const { range, plan } = await activities().startBackfill(order);
    status.range = range;
    status.unit = plan.unit;
    supervisor.show({ error: undefined });
    setOut(order.bridges, isRepair ? union([range]) : plan.todo);
    if (trail.todo.length === 0) await review(plan, range);
  }

  /** Once a stream is covered, blocks that became final meanwhile are left to `settle`, or a fast chain would never let go. */
  async function review({ todo, streams }: Plan, range: Range): Promise<void> {
    const covered = streams.filter(({ uncovered }) => uncovered === 0);
    const unpriced = covered.filter(({ isPriced }) => !isPriced).map(({ bridge }) => bridge);
    const unsettled = covered.filter(({ unsettled }) => unsettled > 0).map(({ bridge }) => bridge);
    if (unpriced.length > 0) {
      supervisor.show({ phase: "pricing" });
      await activities().priceStreams(partyOf(unpriced));
    }
    if (unsettled.length > 0) await settleLater(partyOf(unsettled), range, account);
    state.unfinished = streams.filter(({ uncovered }) => uncovered > 0).map(({ bridge }) => bridge);
    setOut(state.unfinished, state.unfinished.length > 0 ? todo : []);
  }

  async function read(bounds: Range): Promise<void> {
    supervisor.show({ phase: "reading" });
    try {
      await walk({ ...partyOf(state.walking), account, bounds, isRepair }, trail, count);
    } catch (error) {
      // Those that were left behind must not wait for one that is stuck now.
      if (trail.leftBehind) setOut(state.walking, union([{ from: trail.leftBehind.from, to: bounds.to }]));
      throw error;
    }
  }

  async function round(): Promise<boolean> {
    const { range } = status;
    if (!range) await begin();
    else if (trail.todo.length > 0) await read(range);
    else if (isRepair && trail.leftBehind) {
      // Coverage does not show what a repair has missed.
      setOut(trail.leftBehind.bridges, union([{ from: trail.leftBehind.from, to: range.to }]));
    } else {
      // A budget that was just enough for the reading must not fail the look at what was read.
      await review(
        await activities().planRange(partyOf(state.unfinished), range, { ...account, isExempt: true }),
        range,
      );
    }
    return state.unfinished.length === 0;
  }

  const end = (outcome: Outcome) =>
    CancellationScope.nonCancellable(async () => {
      const surely = activities({ retry: { maximumInterval: "2s" } });
      // One that ends early may have stored blocks that are not final yet.
      const unfinal =
        status.range && outcome !== "done" && (await surely.unfinalPart(partyOf(state.unfinished), status.range));
      if (unfinal) await settleLater(partyOf(unfinal.bridges), unfinal.range, account);
      await surely.endBackfill(order, outcome, status);
    });
  const isDone = await supervisor.run(round).catch(async (error: unknown) => {
    const outcome = outcomeOf(error);
    if (outcome) await end(outcome);
    throw error;
  });
  if (!isDone) return continueAsNew<typeof backfill>(order, state);
  supervisor.show({ phase: "done", error: undefined });
  await end("done");
  return status;
}
