import { z } from "zod";
import { isoOf } from "../../model/time.js";
import { findQuarantined } from "../../store/reads/quarantine.js";
import { cursorField, pageOf } from "../cursor.js";
import { bigRowId } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { isoTime, limit, page, scopeOf, streamFilters } from "./common.js";

export const quarantineRoute = route({
  path: "/v1/quarantine",
  summary: "Events that an adapter could not map, the latest first",
  input: z.strictObject({
    ...streamFilters,
    limit: limit(100, 1000),
    cursor: cursorField(bigRowId),
  }),
  output: page(
    z.object({
      id: z.string(),
      time: isoTime,
      bridge: z.string(),
      chain: z.string(),
      block: z.int().nullable(),
      txHash: z.string(),
      error: z.string(),
      raw: z.unknown().describe("The event as its source gave it."),
    }),
  ),
  async answer({ limit, cursor, ...filters }, context) {
    const { streams } = await scopeOf(context, filters);
    const found = await findQuarantined(context.sql, idsOf(streams), cursor, limit + 1);
    const { rows, next } = pageOf(found, limit, ({ id }) => id);
    return { data: rows.map((row) => ({ ...row, time: isoOf(row.time) })), nextCursor: next ?? null };
  },
});
