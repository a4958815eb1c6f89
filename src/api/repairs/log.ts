import { z } from "zod";
import { ERRORS_KEPT } from "../../store/streams.js";
import { LOG_KINDS, readLog } from "../../store/reads/log.js";
import { cursorField, pageOf } from "../cursor.js";
import { oneOf } from "../fields.js";
import { route } from "../http/route.js";
import { bridgeNames, chainKeys, isoTime, limit, page, streamFilters, timeFilters, windowOf } from "../v1/common.js";

const entry = z.object({
  time: isoTime,
  kind: z.enum(LOG_KINDS),
  what: z.string().describe("The action, or the kind of fault."),
  bridge: z.string().nullable().describe("Null for a token's override."),
  chain: z.string(),
  detail: z.string().nullable(),
  by: z.string(),
  reason: z.string().nullable().describe("Why it was done, or the error's message."),
});

export const logRoute = route({
  path: "/v1/log",
  summary: "What operators did, and the streams' errors, newest first",
  description: `Every action is kept, and of each stream the last ${ERRORS_KEPT} different errors.`,
  admin: true,
  input: z.strictObject({
    ...streamFilters,
    kind: oneOf(LOG_KINDS).optional(),
    from: timeFilters("the start").from,
    limit: limit(100, 1000),
    cursor: cursorField(z.tuple([isoTime, z.string().regex(/^\w+$/)])),
  }),
  output: page(entry),
  async answer({ bridge, chain, kind, from, limit, cursor }, context) {
    const found = await readLog(context.sql, {
      bridges: bridgeNames(context, bridge),
      chains: chainKeys(context, chain),
      ...{ kind, from: windowOf({ from }).from, before: cursor, limit: limit + 1 },
    });
    const { rows, next } = pageOf(found, limit, ({ time, key }) => [time, key]);
    return { data: rows.map((row) => entry.parse(row)), nextCursor: next ?? null };
  },
});
