// Each stream changes in one transaction: rows, totals, journeys, events and the log. No worker is needed.
import { unitOf } from "../kit/bridge.js";
import { unique } from "../model/collections.js";
import { InputError } from "../model/fault.js";
import { checkBounds, type StreamKey } from "../model/stream.js";
import { type Extent, hasBlocks } from "../model/withholding.js";
import type { Registry } from "../registry/registry.js";
import { selectStreams } from "../registry/selection.js";
import type { Actor } from "../store/actions.js";
import type { Database } from "../store/database.js";
import { loadStream } from "../store/streams.js";
import {
  addWithholding,
  listWithholdings,
  noWithholding,
  removeWithholding,
  type Withheld,
} from "../store/withholdings.js";
import { joinNow } from "./joining.js";

/** The streams of one bridge that a range is meant for. Blocks must be those of one chain that has blocks. */
export function streamsOfRange(
  registry: Registry,
  name: string,
  chain: string | undefined,
  extent: Extent,
): StreamKey[] {
  const bridge = registry.bridge(name);
  const streams = selectStreams(registry, [bridge.name], chain);
  if (hasBlocks(extent)) {
    if (streams.length > 1) throw new InputError("A block number belongs to one chain. Name the chain, or give times.");
    for (const stream of streams) checkBounds(unitOf(bridge, stream.chain), { block: 0 });
  }
  return streams;
}

export async function withhold(
  database: Database,
  keys: readonly StreamKey[],
  extent: Extent,
  by: Actor,
): Promise<Withheld[]> {
  const ids = [];
  for (const key of keys) {
    const stream = await loadStream(database, key);
    const { id } = await database.begin(async (sql) => {
      const added = await addWithholding(sql, stream.id, extent, by);
      await joinNow(sql, added.hours);
      return added;
    });
    ids.push(id);
  }
  return listWithholdings(database, ids);
}

/** Releases nothing if one of the ids is unknown. Returns the withholdings as they were. */
export async function release(database: Database, ids: readonly number[], by: Actor): Promise<Withheld[]> {
  const found = await listWithholdings(database, unique(ids));
  const unknown = ids.find((id) => !found.some((each) => each.id === id));
  if (unknown !== undefined) throw noWithholding(unknown);
  for (const withheld of found) {
    await database.begin(async (sql) => joinNow(sql, await removeWithholding(sql, withheld, by)));
  }
  return found;
}
