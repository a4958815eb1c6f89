import { unitOf } from "../../kit/bridge.js";
import { InputError } from "../../model/fault.js";
import { checkBounds, spellStream } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { boundOf, checkPast } from "../../registry/backfills.js";
import { bridgesNamed, selectStreams } from "../../registry/selection.js";
import { unsetFor } from "../../sources/bitcoin/payments.js";
import { stoppedStreams } from "../../store/control.js";
import { Control } from "../../temporal/control.js";
import { optionFor } from "../arguments.js";
import { loadSetup, openDatabase } from "../context.js";
import { askStatus, openTemporal } from "../temporal.js";
import { checkStart } from "./start.js";

interface Options {
  all?: boolean;
  chain?: string;
  from?: number;
  fromBlock?: number;
}

export default async function follow(names: string[], options: Options): Promise<void> {
  const { settings, registry } = await loadSetup();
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

  checkPast(options, optionFor);
  const from = boundOf("from", options, optionFor);
  for (const { bridge, chain } of streams) checkBounds(unitOf(registry.bridge(bridge), chain), from);
  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  if (options.fromBlock !== undefined) await checkStart(sql, first.chain, options.fromBlock);
  const stopped = new Set(options.all ? (await stoppedStreams(sql)).map(spellStream) : []);
  const wanted = streams.filter((stream) => !stopped.has(spellStream(stream)));
  if (wanted.length < streams.length) {
    console.log(
      `Left out ${counted(streams.length - wanted.length, "stopped stream")}. Follow one by name to start it again.`,
    );
  }
  const [handle] = await new Control(client, sql).follow(wanted, from);
  if (handle) await askStatus(client, handle);
  const subject = wanted[0] && wanted.length === 1 ? spellStream(wanted[0]) : counted(wanted.length, "stream");
  console.log(`Following ${subject}. See \`bridgeflow status\`.`);
}
