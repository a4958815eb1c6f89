import { Importer, type ImportOrder } from "../../ingest/moving/importer.js";
import type { Tally } from "../../ingest/moving/tally.js";
import { createServices } from "../../ingest/services.js";
import { END_OF_TIME } from "../../model/time.js";
import { checkOrder } from "../../registry/backfills.js";
import type { Registry } from "../../registry/registry.js";
import { bridgesNamed } from "../../registry/selection.js";
import { explain } from "../../runtime/secrets.js";
import { OldDatabase, type OldTable } from "../../store/bridges-server.js";
import { optionFor } from "../arguments.js";
import { loadSetup, openDatabase } from "../context.js";
import { grouped, printJson } from "../output.js";
import { Progress } from "../progress.js";

interface Options {
  bridge?: string[];
  chain?: string;
  from?: number;
  to?: number;
  json?: boolean;
}

/** A chain that the adapter does not read may still have history there. */
function selection(registry: Registry, { bridge: typed = [], chain: typedChain }: Options): ImportOrder["selects"] {
  const names = bridgesNamed(registry, typed).map(({ name }) => name);
  const only = typedChain === undefined ? undefined : registry.chain(typedChain).key;
  if (names.length === 0 && !only) return undefined;
  return ({ bridge, chain }) => (names.length === 0 || names.includes(bridge)) && chain === (only ?? chain);
}

function print(title: string, { imported, earlier, notNeeded, leftOut, remarks }: Tally, whyNotNeeded: string): void {
  const total = leftOut.toJSON().reduce((sum, { count }) => sum + count, 0);
  console.log(
    `${title}: ${grouped(imported)} imported, ${grouped(earlier)} done earlier, ${grouped(notNeeded)} ${whyNotNeeded}, ${grouped(total)} left out.`,
  );
  for (const [verb, groups] of [
    ["left out", leftOut],
    ["imported", remarks],
  ] as const) {
    for (const { why, count, exampleId } of groups.toJSON())
      console.log(`  ${grouped(count).padStart(11)} ${verb}, such as id ${exampleId}: ${why}`);
  }
}

/** One bar for each table in turn. */
function progressByTable() {
  let shown: { table: OldTable; bar: Progress } | undefined;
  const report: ImportOrder["report"] = (table, share, { imported }) => {
    if (shown?.table !== table) {
      shown?.bar.stop();
      console.log(`Reading bridges.${table}…`);
      shown = { table, bar: new Progress() };
    }
    shown.bar.show({ done: share, total: 1, isInBlocks: false, transfers: imported, note: undefined });
  };
  return { report, stop: () => shown?.bar.stop() };
}

export default async function importCommand(url: string, options: Options): Promise<number> {
  const { from = 0, to = END_OF_TIME, json } = options;
  checkOrder({ from, to }, optionFor);
  const { settings, registry } = await loadSetup();
  const selects = selection(registry, options);
  const old = await OldDatabase.open(url);
  await openDatabase(settings);

  const progress = json ? undefined : progressByTable();
  const window = from > 0 || to < END_OF_TIME ? { from, to } : undefined;
  const importer = await Importer.open(createServices(settings, registry), old, {
    selects,
    window,
    report: progress?.report,
  });
  const { transactions, hours, failures } = importer;
  await importer.run().catch((error: unknown) => failures.push(`The import stopped: ${explain(error)}`));
  progress?.stop();

  if (json) printJson({ transactions, hours, failures });
  else {
    print("Transactions", transactions, "already read by bridgeflow");
    print("Hourly totals", hours, "not needed");
  }
  if (failures.length === 0) return 0;
  console.error([...failures, "What was imported is kept. Run this again to go on."].join("\n"));
  return 1;
}
