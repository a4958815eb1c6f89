import { setTimeout as sleep } from "node:timers/promises";
import { type Client, WorkflowFailedError, type WorkflowHandle } from "@temporalio/client";
import { spellBound } from "../../model/names.js";
import type { BackfillRequest, BackfillStatus } from "../../model/orders.js";
import { spellParty } from "../../model/party.js";
import { sizeOf } from "../../model/ranges.js";
import { type Bound, spellPositions } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import type { BackfillRecord } from "../../store/backfills.js";
import type { Backfills, Started } from "../../temporal/backfills.js";
import { stopSignal } from "../context.js";
import { Progress, type Standing } from "../progress.js";
import { askStatus } from "../temporal.js";

interface Watched extends Started {
  status?: BackfillStatus;
  hasEnded?: boolean;
}

const ASK_MS = 1000;
const INTERRUPTED = 130;

/** The command that names this very range: an age such as 7d would name another by tomorrow. */
export function commandFor({ bridges, chain, from, to, reindex }: Omit<BackfillRequest, "chain"> & { chain?: string }) {
  const option = (end: string, bound: Bound) => `--${end}${"block" in bound ? "-block" : ""} ${spellBound(bound)}`;
  const words = [bridges.join(" ") || "--all", chain && `--chain ${chain}`, option("from", from), option("to", to)];
  return ["bridgeflow backfill", ...words, reindex && "--reindex"].filter(Boolean).join(" ");
}

/** In positions, which need no search. Coverage does not show where a reindex stopped, so that is told. */
function resumption({ request, status }: BackfillRecord): string {
  if (!status?.range) return commandFor(request);
  const { range, unit, next = range.from } = status;
  const from = request.reindex ? next : range.from;
  if (unit === "second") return commandFor({ ...request, from: { time: from }, to: { time: range.to + 1 } });
  return commandFor({ ...request, from: { block: from }, to: { block: range.to } });
}

function storedIn({ range, unit, added, removed, quarantined }: BackfillStatus): string {
  if (!range || sizeOf(range) <= 0) return `it has no ${unit ?? "block"}s in that range`;
  const counts = [`${counted(added, "transfer")} added`];
  if (removed > 0) counts.push(`${removed} removed`);
  if (quarantined > 0) counts.push(`${counted(quarantined, "event")} quarantined (see the view bridges.quarantined)`);
  return `${spellPositions(range, unit)} ${sizeOf(range) === 1 && unit !== "second" ? "is" : "are"} stored and priced; ${counts.join(", ")}`;
}

function endOf({ request, outcome, status, calls }: BackfillRecord): string {
  const [subject, spent] = [spellParty(request), counted(calls, "call")];
  if (outcome === "done" && status) return `${subject}: ${storedIn(status)}, in ${spent}.`;
  if (outcome === "failed") return `${subject} failed: ${status?.error ?? "see its workflow"} (after ${spent})`;
  if (outcome !== "over-budget") return `${subject} was ${outcome ?? "terminated"}, after ${spent}.`;
  const left =
    status?.left === undefined
      ? "before it had found the blocks of its range. It needs a larger one"
      : `with ${counted(status.left, status.unit ?? "block")} left`;
  return `${subject} stopped at its budget, after ${spent}, ${left}.`;
}

function noteOf({ request, status, hasEnded }: Watched): string | undefined {
  if (hasEnded) return undefined;
  const [only, ...others] = request.bridges;
  if (status?.error && !status.isPaused) return `${spellParty(request)} is retrying: ${status.error}`;
  if (!status?.isPaused) return status?.lastLoss && `One bridge will be read after the others. ${status.lastLoss}`;
  return others.length === 0
    ? `${spellParty(request)} is paused. \`bridgeflow resume ${only ?? ""}\` lets it go on.`
    : `Of ${spellParty(request)}, only paused ones are left. \`bridgeflow status\` shows which.`;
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
async function ended(handle: WorkflowHandle): Promise<void> {
  const isOver = (error: unknown) => error instanceof WorkflowFailedError;
  while (!(await handle.result().then(() => true, isOver))) await sleep(ASK_MS);
}

/** Says how to find backfills that go on without a watcher, and returns `code`. */
export function leave(runs: readonly Started[], code: number): number {
  const numbers = runs.map(({ number }) => number).sort((a, b) => a - b);
  const command = (verb: string) => `bridgeflow backfills ${verb} ${numbers.join(" ")}`;
  console.log(
    `The backfill goes on in the worker.\n  To watch it:  ${command("watch")}\n  To cancel it: ${command("cancel")}`,
  );
  return code;
}

/** Shows backfills' progress until all have ended, and returns the exit code. `command` starts them all again. */
export async function watchBackfills(client: Client, backfills: Backfills, runs: Watched[], command?: string) {
  const progress = new Progress();
  const handleOf = ({ workflowId }: Watched) => client.workflow.getHandle(workflowId);
  const finish = async (run: Watched) => {
    if (!run.hasEnded) await ended(handleOf(run));
    run.hasEnded = true;
    const records = await backfills.find({ number: run.number });
    for (const record of records) {
      run.status = record.status ?? run.status;
      progress.say(endOf(record));
    }
    return records;
  };
  const keepAsking = async (): Promise<never> => {
    for (;;) {
      await sleep(ASK_MS);
      for (const run of runs.filter(({ hasEnded }) => !hasEnded)) {
        const status = await askStatus<BackfillStatus>(client, handleOf(run), progress.say);
        if (!run.hasEnded) run.status = status;
      }
      progress.show(standingOf(runs));
    }
  };
  const ends = await Promise.race([Promise.all(runs.map(finish)), keepAsking(), stopSignal()]).finally(() =>
    progress.stop(),
  );
  if (!ends)
    return leave(
      runs.filter(({ hasEnded }) => !hasEnded),
      INTERRUPTED,
    );

  const stopped = ends.flat().filter(({ outcome }) => outcome === "over-budget");
  if (stopped[0]) {
    const commands = command && stopped.length > 1 && !stopped[0].request.reindex ? [command] : stopped.map(resumption);
    console.log(["What was stored stays. To go on, with or without a new --max-calls:", ...commands].join("\n  "));
  }
  return ends.flat().every(({ outcome }) => outcome === "done") ? 0 : 1;
}
