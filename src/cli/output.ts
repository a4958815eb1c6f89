type Cell = string | number | null | undefined;

/** Columns of text. Numbers are set to the right, and an absent value is a dash. */
export function table(titles: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const texts = [titles, ...rows].map((row) => row.map((cell) => String(cell ?? "-")));
  const columns = titles.map((_, i) => ({
    width: texts.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0),
    isNumber: rows.some((row) => typeof row[i] === "number"),
  }));
  const lineOf = (row: string[]) =>
    columns
      .map(({ width, isNumber }, i) => (isNumber ? (row[i] ?? "").padStart(width) : (row[i] ?? "").padEnd(width)))
      .join("  ")
      .trimEnd();
  return texts.map(lineOf).join("\n");
}

export const printTable = (titles: readonly string[], rows: readonly (readonly Cell[])[], ifEmpty: string): void =>
  console.log(rows.length > 0 ? table(titles, rows) : ifEmpty);

export const printJson = (value: unknown): void =>
  console.log(JSON.stringify(value, (_, part: unknown) => (typeof part === "bigint" ? String(part) : part), 2));

export const grouped = (value: number): string => Math.round(value).toLocaleString("en-US");
