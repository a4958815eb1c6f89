import { counted } from "../../model/text.js";
import type { Sql } from "../../store/database.js";
import { failedSubscriptions } from "../../store/delivery/subscriptions.js";
import type { Trouble } from "../../store/incidents.js";

/** The webhooks that bridgeflow has disabled. Those of wallets make one trouble, so that strangers cannot flood on-call. */
export async function webhookTroubles(sql: Sql): Promise<Trouble[]> {
  const failed = await failedSubscriptions(sql);
  const troubles = failed
    .filter(({ owner }) => owner === null)
    .map(({ id, failure }) => ({ subject: id, message: `${failure}. To go on: bridgeflow webhooks enable ${id}` }));
  const ofWallets = failed.length - troubles.length;
  if (ofWallets > 0)
    troubles.push({ subject: "wallets", message: `${counted(ofWallets, "webhook")}. See bridgeflow webhooks list.` });
  return troubles.map((trouble) => ({ kind: "webhook", ...trouble }));
}
