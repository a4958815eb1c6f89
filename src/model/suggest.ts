import { closest, distance } from "fastest-levenshtein";

/** " Did you mean …?" if one of `known` is close to what was typed, else nothing. */
export function suggestion(typed: string, known: readonly string[]): string {
  const text = typed.trim().toLowerCase().slice(0, 64);
  if (text === "" || known.length === 0) return "";
  const nearest = closest(text, known);
  const isNear = distance(text, nearest) <= Math.max(2, text.length / 3);
  const guess = known.find((name) => name.startsWith(text)) ?? (isNear ? nearest : undefined);
  return guess ? ` Did you mean ${guess}?` : "";
}
