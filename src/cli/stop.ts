import { spellStream } from "../model/stream.js";
import { counted } from "../model/text.js";
import { loadRegistry } from "../registry/registry.js";
import { selectStreams } from "../registry/selection.js";
import { Control } from "../temporal/control.js";
import { actor, loadSettings, openDatabase } from "./context.js";
import { openTemporal } from "./temporal.js";

export default async function stop(name: string, { chain, reason }: { chain?: string; reason?: string }) {
  const settings = loadSettings();
  const registry = await loadRegistry();
  const bridge = registry.bridge(name).name;
  const [sql, client] = await Promise.all([openDatabase(settings), openTemporal()]);
  const streams = selectStreams(registry, [bridge], chain);
  const { changed, cancelled, goingOn } = await new Control(client, sql).stop(streams, { by: actor(), reason });
  const [first] = changed;
  const subject =
    first && changed.length === 1 ? spellStream(first) : `${bridge} on ${counted(changed.length, "chain")}`;
  if (!first) console.log(`${bridge} is stopped already${chain ? " there" : ""}.`);
  else console.log(`Stopped ${subject}. Its transfers stay, and only \`bridgeflow follow ${bridge}\` starts it again.`);
  if (cancelled.length > 0) console.log(`Cancelled ${counted(cancelled.length, "backfill")} of it.`);
  for (const number of goingOn) {
    console.log(
      `Backfill ${number} reads other bridges too, so it goes on. \`bridgeflow backfills cancel ${number}\` ends it.`,
    );
  }
}
