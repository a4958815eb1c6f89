/** Positions in a stream, blocks or seconds. Both ends are included. */
export interface Range {
  from: number;
  to: number;
}

/** Ascending ranges that neither overlap nor touch. */
export type Ranges = readonly Range[];

export const sizeOf = ({ from, to }: Range): number => to - from + 1;

export const totalSize = (ranges: Ranges): number => ranges.reduce((sum, range) => sum + sizeOf(range), 0);

export const contains = ({ from, to }: Range, position: number): boolean => from <= position && position <= to;

/** From the least to the greatest of one or more values. */
export const spanOf = (values: readonly number[]): Range => ({
  from: values.reduce((a, b) => Math.min(a, b)),
  to: values.reduce((a, b) => Math.max(a, b)),
});

/** The least range that holds `bounds` and all the values. */
export const widened = (bounds: Range | undefined, values: readonly number[]): Range | undefined =>
  values.length === 0 ? bounds : spanOf(bounds ? [bounds.from, bounds.to, ...values] : values);

export const overlaps = (a: Range | undefined, b: Range): boolean => !!a && a.from <= b.to && b.from <= a.to;

/** Whether two ranges overlap or touch. */
export const meets = (a: Range, { from, to }: Range): boolean => overlaps(a, { from: from - 1, to: to + 1 });

export const spellRange = ({ from, to }: Range): string => (from === to ? `${from}` : `${from}-${to}`);

export function union(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const { from, to } of ranges.filter((range) => sizeOf(range) > 0).sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to + 1) last.to = Math.max(last.to, to);
    else merged.push({ from, to });
  }
  return merged;
}

/** The parts of `ranges` that lie inside `bounds`. */
export const within = (bounds: Range, ranges: Ranges): Range[] =>
  union(ranges.map(({ from, to }) => ({ from: Math.max(from, bounds.from), to: Math.min(to, bounds.to) })));

/** What is left of the range in which a walk through `ranges` stands after `count` positions. */
export function restAfter(ranges: Ranges, count: number): Range | undefined {
  let left = count;
  const range = ranges.find((each) => (left -= sizeOf(each)) < 0);
  return range && { from: range.to + 1 + left, to: range.to };
}

/** The parts of `bounds` that `ranges` leave out. */
export function gaps(bounds: Range, ranges: Ranges): Range[] {
  const inside = within(bounds, ranges);
  const before = inside.map((range, i) => ({ from: (inside[i - 1]?.to ?? bounds.from - 1) + 1, to: range.from - 1 }));
  return union([...before, { from: (inside.at(-1)?.to ?? bounds.from - 1) + 1, to: bounds.to }]);
}
