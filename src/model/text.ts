/** Outside text, made fit for PostgreSQL, which holds no NUL and no half of a surrogate pair. */
export const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");

/** Outside text as one short line, with nothing in it that a terminal would obey. */
export function oneLine(text: string, maxLength = 300): string {
  const line = text
    .slice(0, 4 * maxLength)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return storable(line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

export const dollars = (usd: number | string, { cents = true } = {}): string =>
  Number(usd).toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: cents ? 2 : 0 });
