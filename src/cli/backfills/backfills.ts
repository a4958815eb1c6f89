import { shareOf, stateOf } from "../../model/backfill.js";
import { InputError } from "../../model/fault.js";
import { spellBound } from "../../model/names.js";
import { spellParty } from "../../model/party.js";
import { now, spellDuration } from "../../model/time.js";
import { bridgesNamed } from "../../registry/selection.js";
import type { BackfillRecord } from "../../store/backfills.js";
import { Backfills } from "../../temporal/backfills.js";
import { temporalClient } from "../../temporal/client.js";
import { actor, loadSettings, loadSetup, openDatabase } from "../context.js";
import { printJson, printTable } from "../output.js";
import { openTemporal } from "../temporal.js";
import { watchBackfills } from "./watch.js";

const TITLES = ["#", "READS", "RANGE", "STATE", "READ %", "ADDED", "CALLS", "STARTED", "BY"];

function rowOf(record: BackfillRecord) {
  const { number, request, status, calls, startedAt, startedBy } = record;
  const range = `${spellBound(request.from)} to ${spellBound(request.to)}${request.reindex ? ", reindex" : ""}`;
  const [read, ago] = [status && Math.floor(100 * shareOf(record)), `${spellDuration(now() - startedAt)} ago`];
  return [number, spellParty(request), range, stateOf(record), read, status?.added, calls, ago, startedBy];
}

export async function list(typed: string[], options: { chain?: string; limit: number; json?: boolean }): Promise<void> {
  const { settings, registry } = await loadSetup();
  const bridges = bridgesNamed(registry, typed).map(({ name }) => name);
  const filter = { bridges, chain: options.chain && registry.chain(options.chain).key };
  const backfills = new Backfills(temporalClient(), await openDatabase(settings));
  const running = await backfills.find({ ...filter, isOpen: true });
  const records = [...running, ...(await backfills.find({ ...filter, isOpen: false, limit: options.limit }))];
  if (options.json) {
    printJson(records.map((record) => ({ ...record, state: stateOf(record) })));
    return;
  }
  printTable(TITLES, records.map(rowOf), "No backfill has been started there. `bridgeflow backfill` starts one.");
  for (const record of records) {
    const error = ["retrying", "failed"].includes(stateOf(record)) && record.status?.error;
    if (error) console.log(`${record.number}: ${error}`);
  }
}

/** Those with these numbers, or all that are running. */
async function open(numbers: readonly number[]) {
  const [sql, client] = await Promise.all([openDatabase(loadSettings()), openTemporal()]);
  const backfills = new Backfills(client, sql);
  const one = async (number: number) => {
    const [record] = await backfills.find({ number });
    if (!record) throw new InputError(`There is no backfill ${number}. \`bridgeflow backfills\` lists them.`);
    return record;
  };
  const records = await (numbers.length > 0 ? Promise.all(numbers.map(one)) : backfills.find({ isOpen: true }));
  if (records.length === 0) console.log("No backfill is running.");
  return { client, backfills, records };
}

export async function watch(numbers: number[]): Promise<number> {
  const { client, backfills, records } = await open(numbers);
  const runs = records.map(({ status, ...record }) => ({
    ...record,
    status: status ?? undefined,
    hasEnded: !!record.outcome,
  }));
  return watchBackfills(client, backfills, runs);
}

export async function cancel(numbers: number[], options: { all?: boolean; reason?: string }): Promise<void> {
  if (numbers.length > 0 === Boolean(options.all))
    throw new InputError("Give the numbers that `bridgeflow backfills` shows, or --all.");
  const { backfills, records } = await open(numbers);
  for (const record of records) {
    const subject = `${record.number}, ${spellParty(record.request)}`;
    const wasRunning = !record.outcome && (await backfills.cancel(record.workflowId, actor(options)));
    console.log(wasRunning ? `Cancelled ${subject}. What it stored stays.` : `Backfill ${subject}, had ended already.`);
  }
}
