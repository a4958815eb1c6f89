import { z } from "zod";

export const cursorAt = (place: unknown): string => Buffer.from(JSON.stringify(place)).toString("base64url");

/** A parameter that brings back what `cursorAt` was given. */
export const cursorField = <Place extends z.ZodType>(place: Place) =>
  z
    .string()
    .transform((cursor, context) => {
      try {
        return place.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
      } catch {
        context.addIssue("is not one that this route gave. Pass it unchanged, or leave it out to start again");
        return undefined;
      }
    })
    .optional()
    .describe("From the previous page. Keep the other parameters as they were.");

/** Splits `limit` + 1 rows into a page and, if there is more, the cursor of the next. */
export function pageOf<Row>(rows: readonly Row[], limit: number, placeOf: (row: Row) => unknown) {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), next: last && cursorAt(placeOf(last)) };
}
