// Parameters that several routes take. A message continues a sentence that starts with the parameter's name.
import { z } from "zod";

export function wholeNumber(min: number, max: number) {
  const error = `must be a whole number from ${min} to ${max}`;
  const digits = (value: unknown) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value);
  return z.preprocess(digits, z.int({ error, abort: true }).min(min, error).max(max, error));
}
