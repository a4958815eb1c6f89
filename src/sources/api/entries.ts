import type { Api, Leg } from "../../kit/api.js";
import type { Bridge } from "../../kit/bridge.js";
import { ensure } from "../../model/collections.js";
import type { Entry } from "../../model/listing.js";
import type { Findings } from "../../model/stream.js";
import { oneLine } from "../../model/text.js";
import { DAY } from "../../model/time.js";
import { NO_TOKEN, type Place } from "../../model/transfer.js";
import { warnOnce } from "../../runtime/log.js";
import { keep, noFindings, quarantine } from "../findings.js";
import type { Page } from "./client.js";

export const ORIGIN = 0;

function movementOf({ amount, ...leg }: Leg) {
  if (!leg.txHash) throw new Error("the transfer has no txHash");
  // Under its own token, a transfer of unknown size would be priced at zero, and pass for a priced one.
  if (amount === undefined && !leg.usd) return { ...leg, token: NO_TOKEN, amount: 0n, usd: undefined };
  return { ...leg, amount: amount ?? 0n };
}

/** Maps a record, and sorts its legs by chain. */
export function entryOf(bridge: Bridge, api: Api, { id, time, record }: Page["records"][number]): Entry {
  const byChain = new Map<string, Findings>();
  const on = (chain: string) => ensure(byChain, chain, noFindings);
  const whole: Place = { position: time, blockHash: undefined, time, txHash: oneLine(id), origin: ORIGIN, ordinal: 0 };
  try {
    api.legs(record).forEach((leg, ordinal) => {
      if (!leg) return;
      const { chain } = leg;
      if (!bridge.chains.some((key) => key === chain)) {
        const fields = { bridge: bridge.name, chain: oneLine(chain, 80) };
        warnOnce(`${bridge.name} ${chain}`, fields, "left out a chain that the adapter does not list", DAY);
        return;
      }
      try {
        if ("error" in leg) throw new Error(leg.error);
        const place = { ...whole, ordinal, time: leg.time ?? time, txHash: oneLine(leg.txHash) };
        const farChain = leg.farChain ?? bridge.destinationChain;
        keep(on(chain), { ...movementOf(leg), farChain }, leg.isDeposit, place);
      } catch (error) {
        quarantine(on(chain), error, record, { ...whole, ordinal });
      }
    });
  } catch (error) {
    // No chain is known to be the record's, so the first of the API's answers for it.
    const first = bridge.watches.find((watch) => watch.kind === "api");
    quarantine(on(first?.chain ?? ""), error, record, whole);
  }
  return { id: oneLine(id), position: time, byChain };
}
