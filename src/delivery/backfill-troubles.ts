import { spellParty, streamsOf } from "../model/party.js";
import { spellStream } from "../model/stream.js";
import { failingBackfills } from "../store/backfills.js";
import type { Sql } from "../store/database.js";
import type { Trouble } from "../store/incidents.js";
import type { StreamStatus } from "../store/status.js";

/** A follower that does well ends its stream's failure, so a backfill whose archive is out of quota would go unheard. */
export async function backfillTroubles(
  sql: Sql,
  statuses: readonly StreamStatus[],
  patience: number,
): Promise<Trouble[]> {
  const unfollowed = new Set(statuses.filter(({ isFollowed }) => !isFollowed).map(spellStream));
  return (await failingBackfills(sql, patience))
    .filter(({ request }) => !streamsOf(request).every((stream) => unfollowed.has(spellStream(stream))))
    .map(({ number, request, error }) => ({
      kind: "backfill",
      subject: `backfill ${number} of ${spellParty(request)}`,
      message: `${error} It keeps trying; see \`bridgeflow backfills\`.`,
    }));
}
