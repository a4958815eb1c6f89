import { groupBy, slices } from "../model/collections.js";
import { DAY, dayOf, HOUR, type Window } from "../model/time.js";
import type { Sql } from "../store/database.js";
import type { Grain } from "../store/reads/fragments.js";
import { type PeriodFlow, periodFlows } from "../store/reads/ledger.js";
import { idsOf, type Snapshot, type Stream } from "./snapshot.js";

/** Few enough that a statement over years of days ends well within its timeout. */
const STREAMS_PER_QUERY = 100;
/** The longest window of days that a route sums, a calendar month. */
const RECENT_DAYS = 31;

/** Something read for each stream, and read again only for the streams whose version has moved. */
class PerStream<T> {
  readonly #kept = new Map<number, { key: string; value: Promise<T> }>();

  constructor(
    private readonly sql: Sql,
    private readonly grain: Grain,
    private readonly version: "version" | "pastVersion",
    private readonly pack: (flows: PeriodFlow[]) => T,
  ) {}

  async of(streams: readonly Stream[], window: Window): Promise<T[]> {
    const keyOf = (stream: Stream) => `${stream[this.version]} ${window.to}`;
    const outdated = streams.filter((stream) => this.#kept.get(stream.id)?.key !== keyOf(stream));
    // One query after another, so that a cold start leaves connections for other requests.
    let previous: Promise<unknown> = Promise.resolve();
    for (const slice of slices(outdated, STREAMS_PER_QUERY)) {
      const ids = idsOf(slice);
      const read = previous.then(() => this.#read(ids, window));
      read.catch(() => ids.forEach((id) => this.#kept.delete(id)));
      for (const [i, stream] of slice.entries()) {
        this.#kept.set(stream.id, { key: keyOf(stream), value: read.then((values) => values[i] as T) });
      }
      previous = read;
    }
    return Promise.all(streams.map(({ id }) => this.#kept.get(id)?.value as Promise<T>));
  }

  async #read(ids: number[], window: Window): Promise<T[]> {
    const flows = groupBy(await periodFlows(this.sql, this.grain, ids, window), (flow) => flow.streamId);
    return ids.map((id) => this.pack(flows.get(id) ?? []));
  }
}

const COLUMNS = ["period", "depositE8", "withdrawalE8", "deposits", "withdrawals", "large", "unpriced"] as const;

/** A stream's days as columns of doubles, which years of them need in order to be small and quick to add. */
export type Days = Record<(typeof COLUMNS)[number], Float64Array>;

function columnsOf(flows: PeriodFlow[]): Days {
  const column = (name: keyof Days) => [name, new Float64Array(flows.map((flow) => Number(flow[name])))];
  return Object.fromEntries(COLUMNS.map(column)) as Days;
}

/** One column, added up over the streams, for each day of a window of whole days. */
export function totalsByDay(streams: Days[][], column: keyof Days, { from, to }: Window): Float64Array {
  const totals = new Float64Array((to - from) / DAY);
  for (const { period, [column]: values } of streams.flat()) {
    for (let i = 0; i < period.length; i++) {
      const day = ((period[i] ?? 0) - from) / DAY;
      if (day >= 0 && day < totals.length) totals[day] = (totals[day] ?? 0) + (values[i] ?? 0);
    }
  }
  return totals;
}

const same = (flows: PeriodFlow[]) => flows;

/**
 * The streams' volumes without their tokens, in memory. A block at the head costs a read of that stream's last two
 * days, and a backfill a read of that stream's past. Yesterday counts as open because a worker whose clock is behind
 * would change it without raising `pastVersion`.
 */
export class Ledger {
  readonly #hours: PerStream<PeriodFlow[]>;
  readonly #openDays: PerStream<PeriodFlow[]>;
  readonly #recentDays: PerStream<PeriodFlow[]>;
  readonly #closedDays: PerStream<Days>;

  constructor(sql: Sql) {
    this.#hours = new PerStream(sql, "hour", "version", same);
    this.#openDays = new PerStream(sql, "day", "version", same);
    this.#recentDays = new PerStream(sql, "day", "pastVersion", same);
    this.#closedDays = new PerStream(sql, "day", "pastVersion", columnsOf);
  }

  /** For each stream, the running hour and the 24 before it. */
  hours({ hour }: Snapshot, streams: readonly Stream[]): Promise<PeriodFlow[][]> {
    return this.#hours.of(streams, { from: hour - DAY, to: hour + HOUR });
  }

  /** For each stream, today and the 31 days before it, exactly. */
  async recentDays({ hour }: Snapshot, streams: readonly Stream[]): Promise<PeriodFlow[][]> {
    const today = dayOf(hour);
    const [closed, open] = await Promise.all([
      this.#recentDays.of(streams, { from: today - RECENT_DAYS * DAY, to: today - DAY }),
      this.#open(today, streams),
    ]);
    return closed.map((days, i) => days.concat(open[i] ?? []));
  }

  /** For each stream, all of its days up to today, in two parts. */
  async allDays({ hour }: Snapshot, streams: readonly Stream[]): Promise<Days[][]> {
    const today = dayOf(hour);
    const [closed, open] = await Promise.all([
      this.#closedDays.of(streams, { from: 0, to: today - DAY }),
      this.#open(today, streams),
    ]);
    return closed.map((days, i) => [days, columnsOf(open[i] ?? [])]);
  }

  #open(today: number, streams: readonly Stream[]): Promise<PeriodFlow[][]> {
    return this.#openDays.of(streams, { from: today - DAY, to: today + DAY });
  }
}
