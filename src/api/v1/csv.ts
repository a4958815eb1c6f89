export type Cell = string | number | boolean | null;

function cellOf(value: Cell): string {
  // A spreadsheet would run text that starts like a formula, and anyone can choose a token's symbol.
  const text = typeof value === "string" ? value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'") : String(value ?? "");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvLine = (cells: readonly Cell[]): string => `${cells.map(cellOf).join(",")}\r\n`;
