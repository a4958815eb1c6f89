// Parameters that several routes take. A message continues a sentence that starts with the parameter's name.
import { z } from "zod";
import type { TransferPlace } from "../store/reads/transfers.js";
import { cursorField } from "./cursor.js";

export const text = z.string("must be text");

export function wholeNumber(min: number, max: number, error = `must be a whole number from ${min} to ${max}`) {
  const digits = (value: unknown) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value);
  return z.preprocess(digits, z.int({ error, abort: true }).min(min, error).max(max, error));
}

/** Later than any transfer, and early enough that a time in milliseconds is refused. */
export const END_OF_TIME = 9_999_999_999;

export function oneOf<const Choices extends readonly string[]>(choices: Choices, hint = "") {
  const lowered = (value: unknown) => (typeof value === "string" ? value.toLowerCase() : value);
  return z.preprocess(lowered, z.enum(choices, `must be one of ${choices.join(", ")}${hint && `. ${hint}`}`));
}

export const TIME_FORMS = "ISO 8601, Unix seconds, or an age such as `7d`.";

/** For `parseTime`. In a body it may be a number. */
export const typedTime = z.union([text, z.int().transform(String)], "must be a time");

const DOLLARS = "must be a number of dollars under 10 billion, with no commas, such as 2500 or 0.5";

/** As a plain decimal. */
export const dollars = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "string" ? String(value).trim().replace(/^\$/, "") : value),
  z.string(DOLLARS).regex(/^\d{1,10}(\.\d{1,8})?$/, DOLLARS),
);

export const flag = z.preprocess(
  (value) => (typeof value === "string" && /^(true|false)$/i.test(value) ? value.toLowerCase() === "true" : value),
  z.boolean("must be true or false"),
);

/** A transaction's hash, as it is stored. */
export const hash32 = text
  .regex(/^(0x)?[\da-f]{64}$/i, "must be a transaction's hash: 64 hex digits")
  .transform((typed) => `0x${typed.slice(-64).toLowerCase()}`);

/** Values with commas between them. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.split(/\s*,\s*/).filter(Boolean) : value),
    z.array(item).min(1, "must list at least one value"),
  );

// Parts of cursors.
export const unixTime = z.int().min(0).max(END_OF_TIME);
export const rowId = z.int32();
export const bigRowId = z.string().regex(/^\d{1,18}$/);
export const printable = z.string().regex(/^\P{Cc}*$/u);

export const transferCursor = cursorField(z.tuple([unixTime, bigRowId]).transform(([time, id]) => ({ time, id })));
export const placeOfTransfer = ({ time, id }: TransferPlace) => [time, id];
