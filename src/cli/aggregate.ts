import { aggregate, retryUnpriced } from "../ingest/rollups.js";
import { createServices } from "../ingest/services.js";
import { InputError } from "../model/fault.js";
import { counted } from "../model/text.js";
import { END_OF_TIME } from "../model/time.js";
import { loadRegistry } from "../registry/registry.js";
import { selectStreams } from "../registry/selection.js";
import { explain } from "../runtime/secrets.js";
import { loadSettings, openDatabase } from "./context.js";

export default async function aggregateCommand(
  names: string[],
  { chain, from = 0, to = END_OF_TIME }: { chain?: string; from?: number; to?: number },
): Promise<number> {
  if (from >= to) throw new InputError("--to must be after --from: the window stops short of it.");
  const settings = loadSettings();
  const registry = await loadRegistry();
  const streams = names.length > 0 || chain ? selectStreams(registry, names, chain) : undefined;
  await openDatabase(settings);
  const services = createServices(settings, registry);
  const failure = await retryUnpriced(services, { from, to }, { streams }).then(() => undefined, explain);
  const { days, mended } = await aggregate(services, { from, to }, { streams });
  console.log(`Recomputed ${counted(days, "stream-day")}; ${mended} had wrong totals.`);
  if (failure) console.error(`Missing prices could not be retried: ${failure}. Run this again later.`);
  return failure ? 1 : 0;
}
