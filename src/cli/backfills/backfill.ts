import { InputError } from "../../model/fault.js";
import { backfillId } from "../../model/names.js";
import type { BackfillRequest } from "../../model/orders.js";
import { streamsOf } from "../../model/party.js";
import { spellStream } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { backfillsFor, type Bounds } from "../../registry/backfills.js";
import { bridgesNamed } from "../../registry/selection.js";
import type { Actor } from "../../store/actions.js";
import { findBackfills } from "../../store/backfills.js";
import type { Sql } from "../../store/database.js";
import { Backfills, type Started } from "../../temporal/backfills.js";
import { optionFor } from "../arguments.js";
import { actor, loadSetup, openDatabase } from "../context.js";
import { askStatus, openTemporal } from "../temporal.js";
import { commandFor, leave, watchBackfills } from "./watch.js";

interface Options extends Bounds {
  all?: boolean;
  chain?: string;
  reindex?: boolean;
  maxCalls?: number;
  estimate?: boolean;
  dryRun?: boolean;
  json?: boolean;
  reason?: string;
  detach?: boolean;
  cancel?: boolean;
}

async function cancel(backfills: Backfills, requests: readonly BackfillRequest[], by: Actor): Promise<number> {
  const cancelled = await Promise.all(requests.map((request) => backfills.cancel(backfillId(request), by)));
  const { length } = cancelled.filter(Boolean);
  if (length === 0) throw new InputError("No such backfill is running. `bridgeflow backfills` lists those that are.");
  console.log(`Cancelled ${counted(length, "backfill")}. What was stored stays.`);
  return 0;
}

/** An age such as 7d names another range each time, so the same words may start a second backfill. */
async function noteOthers(sql: Sql, started: readonly Started[]): Promise<void> {
  const streams = new Set(started.flatMap(({ request }) => streamsOf(request).map(spellStream)));
  const others = (await findBackfills(sql, { isOpen: true }))
    .filter(({ request }) => streamsOf(request).some((stream) => streams.has(spellStream(stream))))
    .filter(({ workflowId }) => started.every((own) => own.workflowId !== workflowId));
  const numbers = others.map(({ number }) => number).join(" ");
  if (numbers) console.log(`Other backfills of these streams are running. See \`bridgeflow backfills\`: ${numbers}.`);
}

export default async function backfill(typed: string[], options: Options): Promise<number> {
  const setup = await loadSetup();
  const { settings, registry } = setup;
  const bridges = bridgesNamed(registry, typed).map(({ name }) => name);
  if (bridges.length > 0 === Boolean(options.all)) throw new InputError("Name the bridges to backfill, or give --all.");
  if (options.maxCalls === 0) throw new InputError("--max-calls must be at least 1. Leave it out for no limit.");
  const requests = backfillsFor(registry, settings, { ...options, bridges }, optionFor);
  if (options.dryRun && !options.reindex)
    throw new InputError("--dry-run shows what --reindex would change, so give both. For the cost, use --estimate.");
  if (options.json && !options.dryRun && !options.estimate)
    throw new InputError("--json goes with --estimate or --dry-run. For progress, see `bridgeflow backfills --json`.");
  if (options.dryRun) return (await import("./dry-run.js")).printDryRuns(setup, requests, options);
  if (options.estimate) return (await import("./estimate.js")).printEstimates(setup, requests, options);

  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  const backfills = new Backfills(client, sql);
  const by = actor(options);
  if (options.cancel) return cancel(backfills, requests, by);
  const started = await backfills.start(requests, by, options.maxCalls);
  const [first] = started;
  if (!first) return 0;
  await noteOthers(sql, started);
  if (options.detach) {
    await askStatus(client, client.workflow.getHandle(first.workflowId));
    return leave(started, 0);
  }
  const asked = { ...first.request, bridges, chain: options.chain && first.request.chain };
  return watchBackfills(client, backfills, started, commandFor(asked));
}
