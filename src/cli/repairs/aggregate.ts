import { aggregate, retryUnpriced } from "../../ingest/rollups.js";
import { createServices } from "../../ingest/services.js";
import { counted } from "../../model/text.js";
import { END_OF_TIME } from "../../model/time.js";
import { checkOrder } from "../../registry/backfills.js";
import { selectStreams } from "../../registry/selection.js";
import { explain } from "../../runtime/secrets.js";
import { optionFor } from "../arguments.js";
import { loadSetup, openDatabase } from "../context.js";

export default async function aggregateCommand(
  names: string[],
  { chain, from = 0, to = END_OF_TIME }: { chain?: string; from?: number; to?: number },
): Promise<number> {
  checkOrder({ from, to }, optionFor);
  const { settings, registry } = await loadSetup();
  const streams = names.length > 0 || chain ? selectStreams(registry, names, chain) : undefined;
  await openDatabase(settings);
  const services = createServices(settings, registry);
  const failure = await retryUnpriced(services, { from, to }, { streams }).then(() => undefined, explain);
  const { days, mended } = await aggregate(services, { from, to }, { streams });
  console.log(`Recomputed ${counted(days, "stream-day")}; ${mended} had wrong totals.`);
  if (failure) console.error(`Missing prices could not be retried: ${failure}. Run this again later.`);
  return failure ? 1 : 0;
}
