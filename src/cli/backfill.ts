import { InputError } from "../model/fault.js";
import { backfillId, spellBound } from "../model/names.js";
import type { BackfillOrder } from "../model/orders.js";
import type { Bound } from "../model/stream.js";
import { counted } from "../model/text.js";
import { now } from "../model/time.js";
import { loadRegistry } from "../registry/registry.js";
import { bridgesNamed, selectStreams } from "../registry/selection.js";
import { Control } from "../temporal/control.js";
import { boundOf } from "./arguments.js";
import { loadSettings, openDatabase, stopSignal } from "./context.js";
import { Progress } from "./progress.js";
import { askStatus, openTemporal } from "./temporal.js";
import { watchBackfills } from "./watch.js";

interface Options {
  chain?: string;
  from?: number;
  to?: number;
  fromBlock?: number;
  toBlock?: number;
  reindex?: boolean;
  detach?: boolean;
  cancel?: boolean;
}

const INTERRUPTED = 130;

function boundsOf({ from, to, fromBlock, toBlock }: Options): { from: Bound; to: Bound } {
  const first = boundOf("from", from, fromBlock);
  if (!first) throw new InputError("Say where to begin, as in --from 7d or --from-block 20000000.");
  if ((fromBlock ?? -1) > (toBlock ?? Infinity)) throw new InputError("--from-block is after --to-block. Swap them.");
  if ((from ?? -1) >= (to ?? Infinity))
    throw new InputError("--to must be after --from: the window stops short of it.");
  if ((from ?? 0) > now()) throw new InputError("--from is in the future. Give a past time, or use `follow`.");
  return { from: first, to: boundOf("to", to, toBlock) ?? { time: now() } };
}

/** The command that names this very backfill: an age such as 7d would name another by tomorrow. */
function commandFor(names: string[], { stream, from, to, reindex }: BackfillOrder, isOneChain: boolean): string {
  const option = (end: string, bound: Bound) => `--${end}${"block" in bound ? "-block" : ""} ${spellBound(bound)}`;
  const chain = isOneChain ? [`--chain ${stream.chain}`] : [];
  return [
    "bridgeflow backfill",
    ...names,
    ...chain,
    option("from", from),
    option("to", to),
    ...(reindex ? ["--reindex"] : []),
  ].join(" ");
}

export default async function backfill(typed: string[], options: Options): Promise<number> {
  const settings = loadSettings();
  const bounds = boundsOf(options);
  const registry = await loadRegistry();
  const names = bridgesNamed(registry, typed).map(({ name }) => name);
  const streams = selectStreams(registry, names, options.chain).filter(
    ({ chain }) => options.chain !== undefined || !registry.chain(chain).shutDown,
  );
  const orders = streams.map((stream) => ({ stream, ...bounds, reindex: options.reindex }));
  const [first] = orders;
  if (!first || names.length === 0)
    throw new InputError("Name a bridge, and with --chain any chain that has shut down.");
  const isOneChain = streams.every(({ chain }) => chain === first.stream.chain);
  if (!isOneChain && (options.fromBlock ?? options.toBlock) !== undefined) {
    throw new InputError("A block number belongs to one chain. Add --chain, or give times with --from and --to.");
  }

  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  const control = new Control(client, sql);
  if (options.cancel) {
    const { length } = (await Promise.all(orders.map((order) => control.cancel(backfillId(order))))).filter(Boolean);
    if (length === 0)
      throw new InputError("No such backfill is running. Give the range just as the backfill printed it.");
    console.log(`Cancelled ${counted(length, "backfill")}. What was stored stays.`);
    return 0;
  }

  const interrupted = stopSignal().then(() => INTERRUPTED);
  const runs = await Promise.all(orders.map(async (order) => ({ order, handle: await control.backfill(order) })));
  const progress = options.detach ? undefined : new Progress();
  const started = async () => {
    if (runs[0]) await askStatus(client, runs[0].handle);
    return 0;
  };
  const code = await Promise.race([progress ? watchBackfills(client, runs, progress) : started(), interrupted]).finally(
    () => progress?.stop(),
  );
  if (options.detach || code === INTERRUPTED) {
    const command = commandFor(names, first, isOneChain);
    console.log(`The backfill goes on in the worker.\n  To watch it:  ${command}\n  To cancel it: ${command} --cancel`);
  }
  return code;
}
