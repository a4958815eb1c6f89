import { hostname } from "node:os";
import { spellStream } from "../model/stream.js";
import { counted } from "../model/text.js";
import { loadRegistry } from "../registry/registry.js";
import { selectStreams } from "../registry/selection.js";
import type { Pause } from "../store/control.js";
import { temporalClient } from "../temporal/client.js";
import { Control } from "../temporal/control.js";
import { loadSettings, openDatabase } from "./context.js";

/** Needs neither a worker nor Temporal. */
export async function changePause(name: string, chain: string | undefined, pause: Pause | undefined): Promise<void> {
  const settings = loadSettings();
  const registry = await loadRegistry();
  const bridge = registry.bridge(name).name;
  const streams = selectStreams(registry, [bridge], chain);
  const { changed, wereTold } = await new Control(temporalClient(), await openDatabase(settings)).setPause(
    streams,
    pause,
  );
  const [first] = changed;
  if (!first) console.log(`${bridge} is ${pause ? "already" : "not"} paused${chain ? " there" : ""}.`);
  else
    console.log(
      `${pause ? "Paused" : "Resumed"} ${changed.length === 1 ? spellStream(first) : `${bridge} on ${counted(changed.length, "chain")}`}.`,
    );
  if (!wereTold)
    console.error("Temporal does not answer. The change holds, and its workflows notice it once it is back.");
}

export default function pause(name: string, { chain, reason }: { chain?: string; reason?: string }): Promise<void> {
  return changePause(name, chain, { by: `${process.env.USER ?? process.env.USERNAME ?? "cli"}@${hostname()}`, reason });
}
