import { counted } from "../../model/text.js";
import { Control } from "../../temporal/control.js";
import { actor } from "../context.js";
import { openTemporal } from "../temporal.js";
import { openBridge, type Options, spellStreams } from "./one-bridge.js";

export default async function stop(name: string, options: Options): Promise<void> {
  const { bridge, streams, sql } = await openBridge(name, options);
  const { changed, cancelled, goingOn } = await new Control(await openTemporal(), sql).stop(streams, actor(options));
  const [first] = changed;
  if (first) {
    const command = `bridgeflow follow ${bridge}${options.chain ? ` --chain ${first.chain}` : ""}`;
    const subject = spellStreams(first, changed.length);
    console.log(`Stopped ${subject}. Its transfers stay, and only \`${command}\` starts it again.`);
  } else console.log(`${bridge} is stopped already${options.chain ? " there" : ""}.`);
  if (cancelled.length > 0) console.log(`Cancelled ${counted(cancelled.length, "backfill")} of it.`);
  for (const number of goingOn) {
    console.log(
      `Backfill ${number} reads other bridges too, so it goes on. \`bridgeflow backfills cancel ${number}\` ends it.`,
    );
  }
}
