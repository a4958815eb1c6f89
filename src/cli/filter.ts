import type { StreamKey } from "../model/stream.js";

/** Those of `streams` that a command's bridges and `--chain` select. The adapters are loaded only if any are given. */
export async function selected<T extends StreamKey>(
  streams: T[],
  names: string[],
  chain: string | undefined,
): Promise<T[]> {
  if (names.length === 0 && chain === undefined) return streams;
  const [{ loadRegistry }, { selectStreams }] = await Promise.all([
    import("../registry/registry.js"),
    import("../registry/selection.js"),
  ]);
  const keys = selectStreams(await loadRegistry(), names, chain);
  return streams.filter((stream) => keys.some((key) => key.bridge === stream.bridge && key.chain === stream.chain));
}
