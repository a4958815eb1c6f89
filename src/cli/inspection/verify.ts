import { createServices } from "../../ingest/services.js";
import { type Verdict, verifyStream } from "../../ingest/verify.js";
import type { Range } from "../../model/ranges.js";
import { spellPositions, spellStream } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { dateOf, DAY, isoOf } from "../../model/time.js";
import { spellExtent } from "../../model/withholding.js";
import { checkOrder } from "../../registry/backfills.js";
import { narrowed } from "../../registry/selection.js";
import { streamStatuses } from "../../store/status.js";
import { optionFor } from "../arguments.js";
import { loadSetup, openDatabase } from "../context.js";
import { printJson } from "../output.js";

interface Options {
  chain?: string;
  samples: number;
  fromBlock?: number;
  toBlock?: number;
  json?: boolean;
}

/** Each problem, with the command that mends it. */
function problemsOf({ bridge, chain, unit, gaps, wrongDays, mismatches, error }: Verdict): string[] {
  const stream = `${bridge} --chain ${chain}`;
  const backfill = ({ from, to }: Range) =>
    `bridgeflow backfill ${stream} ${unit === "second" ? `--from ${isoOf(from)} --to ${isoOf(to + 1)}` : `--from-block ${from} --to-block ${to}`}`;
  return [
    ...gaps.map(
      (gap) =>
        `${spellPositions(gap, unit)} ${gap.from === gap.to && unit === "block" ? "was" : "were"} never read: ${backfill(gap)}`,
    ),
    ...wrongDays.map(
      (day) =>
        `the totals of ${dateOf(day)} differ from its rows: bridgeflow aggregate ${stream} --from ${dateOf(day)} --to ${dateOf(day + DAY)}`,
    ),
    ...mismatches.map(
      ({ range, missing, extra }) =>
        `in ${spellPositions(range, unit)} the store lacks ${counted(missing, "transfer")} and has ${extra} that the endpoint does not show: ${backfill(range)} --reindex`,
    ),
    ...(error ? [`samples could not be read: ${error}`] : []),
  ];
}

export default async function verify(
  names: string[],
  { chain, samples, fromBlock = 0, toBlock = Infinity, json }: Options,
): Promise<number> {
  checkOrder({ fromBlock, toBlock }, optionFor);
  const { settings, registry } = await loadSetup();
  const statuses = narrowed(registry, await streamStatuses(await openDatabase(settings)), names, chain);
  // The first endpoint goes last, so that the samples are a second opinion wherever there is one.
  const endpoints = Object.entries(settings.endpoints).map(
    ([name, urls = []]) => [name, [...urls.slice(1), ...urls.slice(0, 1)]] as const,
  );
  const services = createServices({ ...settings, endpoints: Object.fromEntries(endpoints) }, registry, {
    sharesPages: false,
  });

  const verdicts = [];
  for (const stream of statuses.filter(({ covered }) => covered.length > 0)) {
    const verdict = await verifyStream(services, stream, { samples, blocks: { from: fromBlock, to: toBlock } });
    verdicts.push({ ...verdict, withheld: stream.withheld });
    if (json) continue;
    const problems = problemsOf(verdict);
    const checked = `${counted(verdict.daysChecked, "day")} of totals checked, ${counted(verdict.blocksSampled, stream.unit)} read again`;
    console.log(
      `${spellStream(stream)}: ${problems.length > 0 ? counted(problems.length, "problem") : "ok"} (${checked})`,
    );
    for (const problem of problems) console.log(`  ${problem}`);
    for (const each of stream.withheld) {
      console.log(`  withheld ${spellExtent(each)}, so checked but in no total: bridgeflow release ${each.id}`);
    }
  }
  if (json) printJson(verdicts);
  else if (verdicts.length === 0) console.log("Nothing has been read there yet.");
  return verdicts.some((verdict) => problemsOf(verdict).length > 0) ? 1 : 0;
}
