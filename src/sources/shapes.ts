import { z } from "zod";

/** A count, which services send as a number or as its digits. */
export const count = z.union([
  z.int().min(0),
  z
    .string()
    .regex(/^\d{1,15}$/)
    .transform(Number),
]);

/** An ISO 8601 time, in whole seconds. */
export const instant = z.iso.datetime({ offset: true }).transform((text) => Math.floor(Date.parse(text) / 1000));

export const anyRecord = z.record(z.string(), z.unknown());
