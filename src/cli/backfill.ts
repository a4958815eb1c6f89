import { InputError } from "../model/fault.js";
import { backfillId } from "../model/names.js";
import type { BackfillRequest } from "../model/orders.js";
import { counted } from "../model/text.js";
import { backfillsFor, type Bounds } from "../registry/backfills.js";
import { loadRegistry } from "../registry/registry.js";
import { bridgesNamed } from "../registry/selection.js";
import { Backfills } from "../temporal/backfills.js";
import { optionFor } from "./arguments.js";
import { actor, loadSettings, openDatabase } from "./context.js";
import { askStatus, openTemporal } from "./temporal.js";
import { commandFor, leave, watchBackfills } from "./watch.js";

interface Options extends Bounds {
  all?: boolean;
  chain?: string;
  reindex?: boolean;
  maxCalls?: number;
  estimate?: boolean;
  json?: boolean;
  detach?: boolean;
  cancel?: boolean;
}

async function cancel(backfills: Backfills, requests: readonly BackfillRequest[]): Promise<number> {
  const cancelled = await Promise.all(requests.map((request) => backfills.cancel({ workflowId: backfillId(request) })));
  const { length } = cancelled.filter(Boolean);
  if (length === 0) throw new InputError("No such backfill is running. `bridgeflow backfills` lists those that are.");
  console.log(`Cancelled ${counted(length, "backfill")}. What was stored stays.`);
  return 0;
}

export default async function backfill(typed: string[], options: Options): Promise<number> {
  const settings = loadSettings();
  const registry = await loadRegistry();
  const bridges = bridgesNamed(registry, typed).map(({ name }) => name);
  if (bridges.length > 0 === Boolean(options.all)) throw new InputError("Name the bridges to backfill, or give --all.");
  if (options.maxCalls === 0) throw new InputError("--max-calls must be at least 1. Leave it out for no limit.");
  const requests = backfillsFor(registry, settings, { ...options, bridges }, optionFor);
  if (options.estimate) {
    await openDatabase(settings);
    return (await import("./estimate.js")).printEstimates(settings, registry, requests, options);
  }

  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  const backfills = new Backfills(client, sql);
  if (options.cancel) return cancel(backfills, requests);
  const started = await backfills.start(requests, { by: actor(), maxCalls: options.maxCalls });
  const [first] = started;
  if (!first) return 0;
  if (options.detach) {
    await askStatus(client, client.workflow.getHandle(first.workflowId));
    return leave(started, 0);
  }
  const asked = { ...first.request, bridges, chain: options.chain && first.request.chain };
  return watchBackfills(client, backfills, started, commandFor(asked));
}
