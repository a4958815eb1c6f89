import { spellStream } from "../model/stream.js";
import { counted } from "../model/text.js";
import { loadRegistry } from "../registry/registry.js";
import { selectStreams } from "../registry/selection.js";
import { temporalClient } from "../temporal/client.js";
import { Control } from "../temporal/control.js";
import { actor, loadSettings, openDatabase } from "./context.js";

export interface Options {
  chain?: string;
  reason?: string;
}

/** Needs neither a worker nor Temporal. */
export async function changePause(name: string, { chain, reason }: Options, isPause: boolean): Promise<void> {
  const settings = loadSettings();
  const registry = await loadRegistry();
  const bridge = registry.bridge(name).name;
  const streams = selectStreams(registry, [bridge], chain);
  const control = new Control(temporalClient(), await openDatabase(settings));
  const { changed, wereTold } = await control.setPaused(streams, isPause, { by: actor(), reason });
  const [first] = changed;
  if (!first) console.log(`${bridge} is ${isPause ? "already" : "not"} paused${chain ? " there" : ""}.`);
  else
    console.log(
      `${isPause ? "Paused" : "Resumed"} ${changed.length === 1 ? spellStream(first) : `${bridge} on ${counted(changed.length, "chain")}`}.`,
    );
  if (!wereTold)
    console.error("Temporal does not answer. The change holds, and its workflows notice it once it is back.");
}

export default function pause(name: string, options: Options): Promise<void> {
  return changePause(name, options, true);
}
