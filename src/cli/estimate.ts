import { type Estimate, estimate } from "../ingest/estimate.js";
import { createServices } from "../ingest/services.js";
import type { BackfillRequest } from "../model/orders.js";
import { spellParty } from "../model/party.js";
import { spellPositions } from "../model/stream.js";
import { counted } from "../model/text.js";
import { spellDuration } from "../model/time.js";
import type { Registry } from "../registry/registry.js";
import { explain } from "../runtime/secrets.js";
import type { Settings } from "../runtime/settings.js";
import { printJson } from "./output.js";

/** Samples support two digits at best. */
const rough = (count: number) => Number(count.toPrecision(2));

const costOf = ({ calls, seconds }: Pick<Estimate, "calls" | "seconds">) =>
  `about ${counted(rough(calls), "call")} and ${spellDuration(seconds)}`;

function lineOf(found: Estimate): string {
  const { range, unit, left, transfers } = found;
  if (left === 0) return "nothing is left to read.";
  const todo = `${counted(left, unit)} to read in ${spellPositions(range, unit)}`;
  return `${todo}: ${costOf(found)}, for about ${counted(rough(transfers), "transfer")}.`;
}

/** Prints what backfills would cost, and returns the exit code. It needs neither a worker nor Temporal. */
export async function printEstimates(
  settings: Settings,
  registry: Registry,
  requests: readonly BackfillRequest[],
  { json = false }: { json?: boolean },
): Promise<number> {
  const services = createServices(settings, registry, { sharesPages: false });
  const results = await Promise.all(
    requests.map(async (request) => {
      const found = await estimate(services, request).catch((error: unknown) => ({ error: explain(error) }));
      if (!json)
        console.log(`${spellParty(request)}: ${"error" in found ? `no estimate: ${found.error}` : lineOf(found)}`);
      return { chain: request.chain, bridges: request.bridges, ...found };
    }),
  );
  await services.usage.flush();

  const estimates = results.flatMap((result) => ("error" in result ? [] : [result]));
  const sum = (field: "calls" | "callsSpent") => estimates.reduce((total, one) => total + one[field], 0);
  const total = { calls: sum("calls"), seconds: Math.max(...estimates.map(({ seconds }) => seconds)) };
  if (json) printJson(results);
  else if (estimates.length > 0) {
    if (estimates.length > 1) console.log(`In all, side by side: ${costOf(total)}.`);
    console.log(`The samples took ${counted(sum("callsSpent"), "call")}. An endpoint that throttles will take longer.`);
  }
  return estimates.length === results.length ? 0 : 1;
}
