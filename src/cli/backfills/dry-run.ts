import { DryRuns } from "../../ingest/dry-run.js";
import { type DryRun, kindOf, spellDifference, type Sums } from "../../model/dry-run.js";
import type { BackfillRequest } from "../../model/orders.js";
import { streamsOf } from "../../model/party.js";
import { spellPosition, spellPositions, spellStream } from "../../model/stream.js";
import { counted, dollars, oneLine } from "../../model/text.js";
import { openDatabase, type Setup } from "../context.js";
import { printJson, table } from "../output.js";

const rowOf = (title: string, { transfers, unpriced, depositUsd, withdrawalUsd, quarantined }: Sums) => [
  title,
  transfers,
  unpriced,
  quarantined,
  dollars(depositUsd),
  dollars(withdrawalUsd),
];

function linesOf(run: DryRun): string[] {
  const { range, unit, added, removed, changed, unchanged, unseen, examples, error } = run;
  const stopped = error ? [`It stopped ${error.startsWith("at ") ? "" : "early: "}${error}`] : [];
  if (!range) return [`${spellStream(run)}: nothing was read.`, ...stopped];
  const titles = ["", "TRANSFERS", "UNPRICED", "QUARANTINED", "DEPOSITS", "WITHDRAWALS"];
  return [
    `${spellStream(run)}, ${spellPositions(range, unit)}: ${added} added, ${removed} removed, ${changed} changed, ${unchanged} unchanged`,
    table(titles, [rowOf("before", run.before), rowOf("after", run.after)]),
    ...examples.map((each) =>
      oneLine(
        `${kindOf(each)} at ${spellPosition(each.position, unit)} in ${each.txHash}: ${spellDifference(each)}`,
        1000,
      ),
    ),
    ...(unseen > 0 ? [`${counted(unseen, "stored transfer")} did not show this time, and would stay.`] : []),
    ...stopped,
  ];
}

/** Prints what `--reindex` would do with these requests. Returns the exit code: 1 if some range could not be read. */
export async function printDryRuns(
  { settings, registry }: Setup,
  requests: readonly BackfillRequest[],
  { json, maxCalls }: { json?: boolean; maxCalls?: number },
): Promise<number> {
  const runs = new DryRuns(settings, registry, await openDatabase(settings), maxCalls);
  const reports = [];
  for (const order of requests.flatMap(({ from, to, ...party }) =>
    streamsOf(party).map((stream) => ({ stream, from, to })),
  )) {
    const report = await runs.run(order);
    reports.push(report);
    if (!json) console.log(`${linesOf(report).join("\n")}\n`);
  }
  const hasFailed = reports.some(({ error }) => error);
  const next = "To apply it, restart the workers with this adapter, and run this without --dry-run.";
  if (json) printJson(reports);
  else console.log(`Nothing was stored. ${hasFailed ? "Not all of the range was tried." : next}`);
  return hasFailed ? 1 : 0;
}
