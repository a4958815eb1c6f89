// When a stream's volume is far outside its own history. Volumes have heavy tails, so the rule uses ranks and wide margins.

export interface Volume {
  usd: number;
  transfers: number;
}

export interface Swing extends Volume {
  kind: "jump" | "drop";
  /** How many of the last hours it is about. */
  hours: number;
  /** Nine in ten such stretches of the history lay between these. */
  low: number;
  high: number;
}

/** A week of history, and then a day that is left out of it, so that a lasting fault does not soon count as usual. */
export const HOURS_JUDGED = 8 * 24;
const HOURS_LEFT_OUT = 24;
const LEAST_HISTORY = 3 * 24;
/** Of the history's hours, this share must have had a transfer. */
const LEAST_ACTIVE = 0.75;
/** One hour, and six for a stream whose single hours may be empty by chance. */
const STRETCHES = [1, 6];
const FACTOR = 10;
const LEAST_JUMP_USD = 10_000;
/** With fewer transfers in a quiet stretch, none at all may be chance. */
const LEAST_TRANSFERS = 10;

const quantile = (values: readonly number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? 0;

const totalOf = (hours: readonly Volume[]): Volume => ({
  usd: hours.reduce((sum, { usd }) => sum + usd, 0),
  transfers: hours.reduce((sum, { transfers }) => sum + transfers, 0),
});

/** Judges the last of `hours`, which are consecutive and oldest first. A young or sparse stream has no swings. */
export function swingOf(hours: readonly Volume[]): Swing | undefined {
  const first = hours.findIndex(({ transfers }) => transfers > 0);
  const history = first < 0 ? [] : hours.slice(first, -HOURS_LEFT_OUT);
  const active = history.filter(({ transfers }) => transfers > 0);
  if (history.length < LEAST_HISTORY || active.length < LEAST_ACTIVE * history.length) return undefined;
  for (const length of STRETCHES) {
    const stretches = history.slice(length - 1).map((_, i) => totalOf(history.slice(i, i + length)));
    const values = stretches.map(({ usd }) => usd);
    const swing = {
      ...totalOf(hours.slice(-length)),
      hours: length,
      low: quantile(values, 0.05),
      high: quantile(values, 0.95),
    };
    if (length === 1 && swing.usd > Math.max(FACTOR * swing.high, LEAST_JUMP_USD)) return { ...swing, kind: "jump" };
    const isSteady =
      quantile(
        stretches.map(({ transfers }) => transfers),
        0.05,
      ) >= LEAST_TRANSFERS;
    if (isSteady && swing.usd < swing.low / FACTOR) return { ...swing, kind: "drop" };
  }
  return undefined;
}

/** One large transfer is an everyday thing, so a jump that it alone makes must be ten times higher again. */
export const isOneWhale = ({ kind, usd, high }: Swing, largest: number): boolean =>
  kind === "jump" && usd - largest <= FACTOR * high && usd <= FACTOR * FACTOR * high;
