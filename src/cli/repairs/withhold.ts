import { release as releaseAll, streamsOfRange, withhold as withholdAll } from "../../ingest/withholding.js";
import { spellStream } from "../../model/stream.js";
import { counted, dollars } from "../../model/text.js";
import { isoOf } from "../../model/time.js";
import { extentOf, spellExtent } from "../../model/withholding.js";
import { boundOf, type Bounds, checkOrder, startOf } from "../../registry/backfills.js";
import { narrowed } from "../../registry/selection.js";
import { listWithholdings, type Withheld } from "../../store/withholdings.js";
import { optionFor } from "../arguments.js";
import { actor, loadSettings, loadSetup, openDatabase } from "../context.js";
import { printJson, printTable } from "../output.js";

interface Options extends Bounds {
  chain?: string;
  reason?: string;
  json?: boolean;
}

const lineOf = (each: Withheld) =>
  `#${each.id}, ${spellStream(each)} ${spellExtent(each)}: ${counted(each.transfers, "transfer")} worth ${dollars(each.usd)}`;

export async function withhold(bridge: string, options: Options): Promise<void> {
  checkOrder(options, optionFor);
  const extent = extentOf(startOf(options, optionFor), boundOf("to", options, optionFor));
  const { settings, registry } = await loadSetup();
  const streams = streamsOfRange(registry, bridge, options.chain, extent);
  const held = await withholdAll(await openDatabase(settings), streams, extent, actor(options));
  if (options.json) {
    printJson(held);
    return;
  }
  for (const each of held) console.log(`Withheld ${lineOf(each)}.`);
  console.log(`To put it back: bridgeflow release ${held.map(({ id }) => id).join(" ")}`);
}

export async function release(ids: number[], options: Options): Promise<void> {
  const sql = await openDatabase(loadSettings());
  const released = await releaseAll(sql, ids, actor(options));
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
  const { settings, registry } = await loadSetup();
  const all = narrowed(registry, await listWithholdings(await openDatabase(settings)), names, chain);
  const rows = all.map((each) => [
    ...[each.id, each.bridge, each.chain, spellExtent(each), each.transfers, each.unpriced, dollars(each.usd)],
    ...[isoOf(each.at), each.by, each.reason],
  ]);
  const titles = ["ID", "BRIDGE", "CHAIN", "RANGE", "TRANSFERS", "UNPRICED", "USD", "SINCE", "BY", "REASON"];
  if (json) printJson(all);
  else printTable(titles, rows, "Nothing is withheld.");
}
