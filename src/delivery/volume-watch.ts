import { groupBy, slices } from "../model/collections.js";
import { spellStream } from "../model/stream.js";
import { HOURS_JUDGED, isOneWhale, type Swing, swingOf } from "../model/swing.js";
import { counted, dollars, oneLine } from "../model/text.js";
import { HOUR, hourOf, isoOf, MINUTE, now, type Window } from "../model/time.js";
import type { Sql } from "../store/database.js";
import type { Trouble } from "../store/incidents.js";
import { closeLook, hourlySums } from "../store/reads/swings.js";
import type { StreamStatus } from "../store/status.js";

/** An hour is judged once the stream has read this far past its end: APIs list some records late. */
const GRACE = 10 * MINUTE;
/** A stream that was found calm is looked at again in its next hour, or after this long. */
const CALM_FOR = 15 * MINUTE;
/** So few that judging them holds up no follower in the same process. */
const STREAMS_AT_ONCE = 50;

/** The newest hour that can be judged, if the stream's figures are whole. */
function hourToJudge({ state, lagSeconds, awaitingPricesSince }: StreamStatus): number | undefined {
  if (state !== "following" || lagSeconds === null || lagSeconds > HOUR || awaitingPricesSince !== null)
    return undefined;
  return hourOf(now() - lagSeconds - GRACE) - HOUR;
}

function messageOf({ bridge, chain }: StreamStatus, swing: Swing, { from }: Window, token: string | null): string {
  const usd = (value: number) => dollars(value, { cents: false });
  const stream = `${bridge} --chain ${chain}`;
  const when = `in the ${swing.hours === 1 ? "hour" : `${swing.hours} hours`} from ${isoOf(from)}`;
  const figures = `${usd(swing.usd)} in ${counted(swing.transfers, "transfer")} ${when}; usual is ${usd(swing.low)} to ${usd(swing.high)}`;
  return swing.kind === "jump"
    ? `jumped to ${figures}. Top token: ${oneLine(token ?? "", 70)}. If it is wrong: bridgeflow withhold ${stream} --from ${isoOf(from)}`
    : `dropped to ${figures}. Next: bridgeflow verify ${stream}`;
}

/** Finds the streams whose volume is far outside their own history. */
export class VolumeWatch {
  /** By stream. Only calm is remembered, so no worker can reopen what another has closed. */
  readonly #calm = new Map<number, { hour: number; until: number }>();

  /** `open` are the volume incidents that are open. One stays so for as long as its stream cannot be judged. */
  async troubles(sql: Sql, statuses: readonly StreamStatus[], open: readonly Trouble[]): Promise<Trouble[]> {
    const incidents = new Map(open.map((incident) => [incident.subject, incident]));
    const asItWas = (status: StreamStatus) => (status.isFollowed ? incidents.get(spellStream(status)) : undefined);
    const troubles = [];
    for (const [hour, streams] of groupBy(statuses, hourToJudge)) {
      if (hour === undefined) {
        troubles.push(...streams.map(asItWas));
        continue;
      }
      const due = streams.filter((status) => asItWas(status) ?? !this.#isCalm(status, hour));
      for await (const [status, swing] of swingsOf(sql, due, hour)) {
        const mayBeHidden = asItWas(status) !== undefined && status.withheld.length > 0;
        const verdict = swing || mayBeHidden ? await confirmed(sql, status, swing, hour) : "calm";
        if (verdict === "unknown") troubles.push(asItWas(status));
        if (typeof verdict === "string") this.#calm.set(status.id, { hour, until: now() + CALM_FOR });
        else {
          troubles.push(verdict);
          this.#calm.delete(status.id);
        }
      }
    }
    return troubles.filter((trouble) => trouble !== undefined);
  }

  #isCalm({ id }: StreamStatus, hour: number): boolean {
    const calm = this.#calm.get(id);
    return calm?.hour === hour && now() < calm.until;
  }
}

async function* swingsOf(sql: Sql, streams: readonly StreamStatus[], hour: number) {
  const from = hour - (HOURS_JUDGED - 1) * HOUR;
  for (const some of slices(streams, STREAMS_AT_ONCE)) {
    const ids = some.map(({ id }) => id);
    const sums = groupBy(await hourlySums(sql, ids, { from, to: hour + HOUR }), ({ streamId }) => streamId);
    for (const status of some) {
      const hours = Array.from({ length: HOURS_JUDGED }, () => ({ usd: 0, transfers: 0 }));
      for (const sum of sums.get(status.id) ?? []) hours[(sum.hour - from) / HOUR] = sum;
      yield [status, swingOf(hours)] as const;
    }
  }
}

/** Holds what the totals say against the rows. What is partly unread or withheld is unknown. */
async function confirmed(
  sql: Sql,
  status: StreamStatus,
  swing: Swing | undefined,
  hour: number,
): Promise<Trouble | "calm" | "unknown"> {
  const window = { from: hour - ((swing?.hours ?? 1) - 1) * HOUR, to: hour + HOUR };
  const coveredFrom = status.covered.at(-1)?.from ?? 0;
  const { isCovered, hasWithheld, largest, token } = await closeLook(sql, status.id, window, coveredFrom);
  if (!isCovered || hasWithheld) return "unknown";
  if (!swing || isOneWhale(swing, largest)) return "calm";
  return { kind: "volume", subject: spellStream(status), message: messageOf(status, swing, window, token) };
}
