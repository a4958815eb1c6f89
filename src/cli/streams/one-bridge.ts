import { spellStream, type StreamKey } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { selectStreams } from "../../registry/selection.js";
import { loadSetup, openDatabase } from "../context.js";

export interface Options {
  chain?: string;
  reason?: string;
}

/** What `pause`, `resume` and `stop` act on. */
export async function openBridge(typed: string, { chain }: Options) {
  const { settings, registry } = await loadSetup();
  const bridge = registry.bridge(typed).name;
  return { bridge, streams: selectStreams(registry, [bridge], chain), sql: await openDatabase(settings) };
}

export const spellStreams = (first: StreamKey, count: number): string =>
  count === 1 ? spellStream(first) : `${first.bridge} on ${counted(count, "chain")}`;
