import { type Estimate, estimate } from "../../ingest/estimate.js";
import { createServices } from "../../ingest/services.js";
import { apiOn } from "../../kit/bridge.js";
import { groupBy } from "../../model/collections.js";
import type { BackfillRequest } from "../../model/orders.js";
import { spellParty } from "../../model/party.js";
import { spellPositions } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { spellDuration } from "../../model/time.js";
import { explain } from "../../runtime/secrets.js";
import { openDatabase, type Setup } from "../context.js";
import { printJson } from "../output.js";

/** Samples support two digits at best. */
const rough = (count: number) => Number(count.toPrecision(2));

const costOf = ({ calls, seconds }: Pick<Estimate, "calls" | "seconds">) =>
  `about ${counted(rough(calls), "call")} and ${spellDuration(seconds)}`;

function lineOf(found: Estimate): string {
  const { range, unit, left, transfers } = found;
  if (left === 0) return "nothing is left to read.";
  const todo = `${counted(left, unit)} to read in ${spellPositions(range, unit)}`;
  const gain = transfers === null ? "all of its chains" : `about ${counted(rough(transfers), "transfer")}`;
  return `${todo}: ${costOf(found)}, for ${gain}.`;
}

/** Prints what backfills would cost, and returns the exit code. It needs neither a worker nor Temporal. */
export async function printEstimates(
  { settings, registry }: Setup,
  requests: readonly BackfillRequest[],
  { json = false, maxCalls }: { json?: boolean; maxCalls?: number },
): Promise<number> {
  await openDatabase(settings);
  const services = createServices(settings, registry, { sharesPages: false });
  // The streams of one API share its pages, so one stands for all.
  const sourceOf = ({ bridges: [name = ""], chain }: BackfillRequest) =>
    apiOn(registry.bridge(name), chain) ? name : `${name} ${chain}`;
  const distinct = [...groupBy(requests, sourceOf).values()].flatMap((alike) => alike.slice(0, 1));
  const mostCalls = maxCalls && Math.floor(maxCalls / distinct.length);
  const results = await Promise.all(
    distinct.map(async (request) => {
      const found = await estimate(services, request, mostCalls).catch((error: unknown) => ({ error: explain(error) }));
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
