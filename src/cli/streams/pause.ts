import { temporalClient } from "../../temporal/client.js";
import { Control } from "../../temporal/control.js";
import { actor } from "../context.js";
import { openBridge, type Options, spellStreams } from "./one-bridge.js";

/** Needs neither a worker nor Temporal. */
async function setPaused(isPaused: boolean, name: string, options: Options): Promise<void> {
  const { bridge, streams, sql } = await openBridge(name, options);
  const { changed, wereTold } = await new Control(temporalClient(), sql).setPaused(streams, isPaused, actor(options));
  const [first] = changed;
  if (first) console.log(`${isPaused ? "Paused" : "Resumed"} ${spellStreams(first, changed.length)}.`);
  else console.log(`${bridge} is ${isPaused ? "already" : "not"} paused${options.chain ? " there" : ""}.`);
  if (!wereTold)
    console.error("Temporal does not answer. The change holds, and its workflows notice it once it is back.");
}

export const pause = (name: string, options: Options): Promise<void> => setPaused(true, name, options);
export const resume = (name: string, options: Options): Promise<void> => setPaused(false, name, options);
