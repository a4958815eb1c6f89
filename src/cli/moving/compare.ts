import { compareServices, type Comparison, type Difference, FIRST_DAY } from "../../ingest/moving/comparison.js";
import { OldApi } from "../../ingest/moving/old-api.js";
import { unique } from "../../model/collections.js";
import { InputError } from "../../model/fault.js";
import { counted } from "../../model/text.js";
import { dateOf, DAY, dayOf, now } from "../../model/time.js";
import { bridgesNamed } from "../../registry/selection.js";
import { loadSetup, openDatabase } from "../context.js";
import { printJson, table } from "../output.js";

interface Options {
  bridge?: string[];
  from?: number;
  to?: number;
  tolerance: number;
  json?: boolean;
}

const FIGURES: Record<Difference["figure"], string> = {
  depositUsd: "deposited USD",
  withdrawUsd: "withdrawn USD",
  depositTxs: "deposits",
  withdrawTxs: "withdrawals",
  totalUsd: "USD both ways",
  totalTxs: "transfers both ways",
};

function print({ bridges, days, differences, onlyHere }: Comparison, terms: string): void {
  const rows = differences.map(({ bridge, day, figure, old, new: own }) => {
    const change = old === 0 ? undefined : `${own > old ? "+" : ""}${((100 * (own - old)) / old).toFixed(1)}%`;
    return [bridge, day, FIGURES[figure], Math.round(old), Math.round(own), change];
  });
  if (rows.length > 0) console.log(`${table(["BRIDGE", "DAY", "FIGURE", "OLD", "NEW", "CHANGE"], rows)}\n`);
  const differing = unique(differences.map(({ bridge, day }) => `${bridge} ${day}`)).length;
  console.log(`Compared ${counted(days, "day")} of ${counted(bridges, "bridge")}, ${terms}: ${differing} differ.`);
  if (onlyHere.length > 0) console.log(`bridges-server does not list ${onlyHere.join(", ")}.`);
}

/** Exits 0 if the two agree, 2 if they differ, and 1 if that could not be told. */
export default async function compare(url: string, names: string[], options: Options): Promise<number> {
  const api = new OldApi(url);
  // bridges-server's running day is hours behind.
  const to = dayOf(Math.min(options.to ?? Infinity, now()));
  const from = Math.max(FIRST_DAY, dayOf(options.from ?? to - 30 * DAY));
  if (from >= to) {
    throw new InputError(
      `There is no whole day to compare. Days run from ${dateOf(FIRST_DAY)} to yesterday, and stop short of --to.`,
    );
  }
  const { settings, registry } = await loadSetup();
  const named = bridgesNamed(registry, [...names, ...(options.bridge ?? [])]);
  const comparison = await compareServices(await openDatabase(settings), api, {
    window: { from, to },
    bridges: named.length > 0 ? named.map(({ name }) => name) : undefined,
    tolerance: options.tolerance / 100,
  });

  const { bridges, differences, failures } = comparison;
  if (options.json) printJson({ from: dateOf(from), to: dateOf(to), tolerance: options.tolerance, ...comparison });
  else print(comparison, `from ${dateOf(from)} to ${dateOf(to - DAY)}, within ${options.tolerance}%`);
  for (const { bridge, error } of failures) console.error(`${bridge} was not compared: ${error}`);
  if (failures.length > 0 || bridges === 0) return 1;
  return differences.length > 0 ? 2 : 0;
}
