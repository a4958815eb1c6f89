import { setTimeout as sleep } from "node:timers/promises";
import { CancelledFailure, type Client, WorkflowFailedError } from "@temporalio/client";
import type { BackfillOrder, BackfillStatus } from "../model/orders.js";
import { sizeOf } from "../model/ranges.js";
import { spellPositions, spellStream } from "../model/stream.js";
import { counted } from "../model/text.js";
import { messageOf } from "../model/fault.js";
import type { BackfillHandle } from "../temporal/control.js";
import type { Progress, Standing } from "./progress.js";
import { askStatus } from "./temporal.js";

interface Watched {
  order: BackfillOrder;
  handle: BackfillHandle;
  status?: BackfillStatus;
  hasEnded?: boolean;
}

const ASK_MS = 1000;

function outcomeOf({ range, unit, added, removed, quarantined }: BackfillStatus): string {
  if (!range || sizeOf(range) <= 0) return `the bridge has no ${unit ?? "block"}s in that range.`;
  const counts = [`${counted(added, "transfer")} added`];
  if (removed > 0) counts.push(`${removed} removed`);
  if (quarantined > 0) counts.push(`${counted(quarantined, "event")} quarantined (see the view bridges.quarantined)`);
  return `${spellPositions(range, unit)} are stored and priced; ${counts.join(", ")}.`;
}

function noteOf({ order: { stream }, status, hasEnded }: Watched): string | undefined {
  if (hasEnded) return undefined;
  if (status?.isPaused)
    return `${spellStream(stream)} is paused. \`bridgeflow resume ${stream.bridge}\` lets it go on.`;
  return status?.error && `${spellStream(stream)} is retrying: ${status.error}`;
}

function standingOf(runs: readonly Watched[]): Standing {
  const sum = (of: (status: BackfillStatus) => number) =>
    runs.reduce((total, { status }) => total + (status ? of(status) : 0), 0);
  const total = sum(({ range }) => (range ? Math.max(0, sizeOf(range)) : 0));
  return {
    total,
    isInBlocks: runs.every(({ status }) => status?.unit !== "second"),
    done: total - sum(({ left }) => left ?? 0),
    transfers: sum(({ added }) => added),
    note: runs.map(noteOf).find(Boolean),
  };
}

/** Waits through a restart of Temporal. The watcher's queries give up if it lasts. */
async function resultOf(handle: BackfillHandle): Promise<BackfillStatus> {
  for (;;) {
    try {
      return await handle.result();
    } catch (error) {
      if (error instanceof WorkflowFailedError) throw error;
      await sleep(ASK_MS);
    }
  }
}

/** Shows backfills' progress until all have ended, and returns the exit code. */
export async function watchBackfills(client: Client, runs: Watched[], progress: Progress): Promise<number> {
  const finish = async (run: Watched) => {
    const subject = spellStream(run.order.stream);
    try {
      run.status = await resultOf(run.handle);
      progress.say(`${subject}: ${outcomeOf(run.status)}`);
      return true;
    } catch (error) {
      const { cause } = error as WorkflowFailedError;
      progress.say(
        cause instanceof CancelledFailure ? `${subject} was cancelled.` : `${subject} failed: ${messageOf(cause)}`,
      );
      return false;
    } finally {
      run.hasEnded = true;
    }
  };
  const keepAsking = async (): Promise<never> => {
    for (;;) {
      await sleep(ASK_MS);
      for (const run of runs.filter(({ hasEnded }) => !hasEnded)) {
        const status = await askStatus<BackfillStatus>(client, run.handle, progress.say);
        if (!run.hasEnded) run.status = status;
      }
      progress.show(standingOf(runs));
    }
  };
  const outcomes = await Promise.race([Promise.all(runs.map(finish)), keepAsking()]);
  return outcomes.every(Boolean) ? 0 : 1;
}
