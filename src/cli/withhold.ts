import { release as releaseAll, streamsOfRange, withhold as withholdAll } from "../ingest/withholding.js";
import { spellStream } from "../model/stream.js";
import { counted, dollars } from "../model/text.js";
import { isoOf } from "../model/time.js";
import { extentOf, spellExtent } from "../model/withholding.js";
import { boundOf, type Bounds } from "../registry/backfills.js";
import { loadRegistry } from "../registry/registry.js";
import { narrowed } from "../registry/selection.js";
import { listWithholdings, type Withheld } from "../store/withholdings.js";
import { optionFor } from "./arguments.js";
import { actor, loadSettings, openDatabase } from "./context.js";
import { printJson, table } from "./output.js";

interface Options extends Bounds {
  chain?: string;
  reason?: string;
  json?: boolean;
}

const lineOf = (each: Withheld) =>
  `#${each.id}, ${spellStream(each)} ${spellExtent(each)}: ${counted(each.transfers, "transfer")} worth ${dollars(each.usd)}`;

export async function withhold(bridge: string, options: Options): Promise<void> {
  const extent = extentOf(boundOf("from", options, optionFor), boundOf("to", options, optionFor));
  const settings = loadSettings();
  const streams = streamsOfRange(await loadRegistry(settings), bridge, options.chain, extent);
  const held = await withholdAll(await openDatabase(settings), streams, extent, {
    by: actor(),
    reason: options.reason,
  });
  if (options.json) {
    printJson(held);
    return;
  }
  for (const each of held) console.log(`Withheld ${lineOf(each)}.`);
  console.log(`To put it back: bridgeflow release ${held.map(({ id }) => id).join(" ")}`);
}

export async function release(ids: number[], options: Options): Promise<void> {
  const sql = await openDatabase(loadSettings());
  const released = await releaseAll(sql, ids, { by: actor(), reason: options.reason });
  if (options.json) {
    printJson(released);
    return;
  }
  for (const each of released) console.log(`Released ${lineOf(each)}.`);
  const others = (await listWithholdings(sql)).filter((other) =>
    released.some(({ streamId }) => streamId === other.streamId),
  );
  for (const each of others) console.log(`Still withheld: ${lineOf(each)}.`);
}

export async function withheld(names: string[], { chain, json }: Options): Promise<void> {
  const settings = loadSettings();
  const all = narrowed(
    await loadRegistry(settings),
    await listWithholdings(await openDatabase(settings)),
    names,
    chain,
  );
  const rows = all.map((each) => [
    ...[each.id, each.bridge, each.chain, spellExtent(each), each.transfers, each.unpriced, dollars(each.usd)],
    ...[isoOf(each.at), each.by, each.reason],
  ]);
  const titles = ["ID", "BRIDGE", "CHAIN", "RANGE", "TRANSFERS", "UNPRICED", "USD", "SINCE", "BY", "REASON"];
  if (json) printJson(all);
  else console.log(all.length > 0 ? table(titles, rows) : "Nothing is withheld.");
}
