import { z } from "zod";
import { DAY, HOUR, isoOf } from "../../model/time.js";
import { findVolumes, type Sums } from "../../store/reads/volumes.js";
import { cursorField, pageOf } from "../cursor.js";
import { listOf, oneOf, printable, rowId, unixTime } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { filters, isoTime, limit, page, periodsOf, scopeOf, sums, timeFilters } from "./common.js";

export const volumesRoute = route({
  path: "/v1/volumes",
  summary: "Volumes by hour or day, oldest first",
  description:
    "Sums of what was observed: nothing is halved or mirrored. The window is widened to whole periods. " +
    "A period without transfers is left out; `/v1/streams` tells whether it has been read.",
  cached: true,
  input: z.strictObject({
    interval: oneOf(["day", "hour"], "/v1/series has weeks and months").default("day"),
    groupBy: listOf(oneOf(["bridge", "chain", "token"]))
      .optional()
      .describe("A token belongs to one chain, so `token` implies `chain`."),
    ...filters,
    ...timeFilters("30 days or 24 hours before `to`"),
    limit: limit(1000, 10_000),
    cursor: cursorField(z.tuple([unixTime, printable, printable, rowId])),
  }),
  output: page(
    z.object({
      time: isoTime.describe("The start of the hour or day."),
      bridge: z.string().optional(),
      chain: z.string().optional(),
      token: z.string().optional(),
      symbol: z.string().nullish(),
      decimals: z.int().nullish(),
      deposits: sums,
      withdrawals: sums,
    }),
  ),
  async answer({ interval, groupBy = [], limit, cursor, ...input }, context) {
    const window = interval === "day" ? periodsOf(input, DAY, 30) : periodsOf(input, HOUR, 24);
    const { streams, tokenIds } = await scopeOf(context, input);
    const token = groupBy.includes("token");
    const by = { bridge: groupBy.includes("bridge"), chain: token || groupBy.includes("chain"), token };
    const query = { grain: interval, streamIds: idsOf(streams), tokenIds, window, by, after: cursor, limit: limit + 1 };
    const found = await findVolumes(context.sql, query);
    const { rows, next } = pageOf(found, limit, (row) => [row.time, row.bridge, row.chain, row.tokenId]);
    const sumsOf = (way: Sums) => (by.token ? way : { ...way, amount: undefined });
    const data = rows.map((row) => ({
      time: isoOf(row.time),
      ...(by.bridge && { bridge: row.bridge }),
      ...(by.chain && { chain: row.chain }),
      ...(row.token !== null && { token: row.token, symbol: row.symbol, decimals: row.decimals }),
      deposits: sumsOf(row.deposits),
      withdrawals: sumsOf(row.withdrawals),
    }));
    return { data, nextCursor: next ?? null };
  },
});
