import { unitOf } from "../kit/bridge.js";
import { InputError } from "../model/fault.js";
import { checkBounds, spellStream } from "../model/stream.js";
import { counted } from "../model/text.js";
import { loadRegistry } from "../registry/registry.js";
import { bridgesNamed, selectStreams } from "../registry/selection.js";
import { unsetFor } from "../sources/bitcoin/payments.js";
import { Control } from "../temporal/control.js";
import { boundOf } from "./arguments.js";
import { loadSettings, openDatabase } from "./context.js";
import { askStatus, openTemporal } from "./temporal.js";

interface Options {
  all?: boolean;
  chain?: string;
  from?: number;
  fromBlock?: number;
}

export default async function follow(names: string[], options: Options): Promise<void> {
  const settings = loadSettings();
  const registry = await loadRegistry();
  const named = bridgesNamed(registry, names);
  if (named.length > 0 === Boolean(options.all)) throw new InputError("Name the bridges to follow, or give --all.");
  const retired = named.find((bridge) => bridge.retired);
  if (retired)
    throw new InputError(`${retired.name} is retired. Its history can still be read with \`bridgeflow backfill\`.`);

  const active = selectStreams(registry, names, options.chain).filter(
    ({ bridge, chain }) =>
      !registry.bridge(bridge).retired && (options.chain !== undefined || !registry.chain(chain).shutDown),
  );
  const streams = active.filter(({ bridge, chain }) => {
    if (options.all && options.fromBlock !== undefined && unitOf(registry.bridge(bridge), chain) === "second") {
      console.log(`Left out ${bridge}, which is read from an API and has no blocks. Give it a time with --from.`);
      return false;
    }
    const unset = unsetFor(registry.bridge(bridge), settings).join(" and ");
    if (unset && !options.all) throw new InputError(`${bridge} needs ${unset}. Set it here and for the worker.`);
    if (unset) console.log(`Left out ${bridge}, which needs ${unset}.`);
    return !unset;
  });
  const [first] = streams;
  if (!first && active.length > 0) return;
  if (!first) throw new InputError("No active bridge is read there. `bridgeflow list` shows each bridge's chains.");
  if (options.fromBlock !== undefined && streams.some(({ chain }) => chain !== first.chain)) {
    throw new InputError("A block number belongs to one chain. Add --chain, or give a time with --from.");
  }

  const from = boundOf("from", options.from, options.fromBlock);
  for (const { bridge, chain } of streams) checkBounds(unitOf(registry.bridge(bridge), chain), from);
  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  const [handle] = await new Control(client, sql).follow(streams, from);
  if (handle) await askStatus(client, handle);
  console.log(
    `Following ${streams.length === 1 ? spellStream(first) : counted(streams.length, "stream")}. See \`bridgeflow status\`.`,
  );
}
