import { z } from "zod";
import { DAY, isoOf } from "../../model/time.js";
import { findTokens } from "../../store/reads/tokens.js";
import { cursorField, pageOf } from "../cursor.js";
import { flag, rowId } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { decimal, filters, isoTime, limit, page, periodsOf, scopeOf, sums, timeFilters } from "./common.js";

export const token = z.object({
  chain: z.string(),
  address: z.string(),
  symbol: z.string().nullable(),
  decimals: z.int().nullable(),
});

export const tokensRoute = route({
  path: "/v1/tokens",
  summary: "The tokens that moved, by USD volume, with or without a price",
  description: "The window is widened to whole days.",
  cached: true,
  input: z.strictObject({
    ...filters,
    unpriced: flag.optional().describe("Only tokens that have transfers with no USD value, or only those with none."),
    ...timeFilters("30 days before `to`"),
    limit: limit(100, 1000),
    cursor: cursorField(z.tuple([z.string().regex(/^\d+(\.\d+)?$/), rowId])),
  }),
  output: page(
    token.extend({
      priceKey: z.string().describe("What the coins API is asked for."),
      price: z.object({ usd: decimal, time: isoTime }).nullable().describe("The newest one that is stored."),
      deposits: sums,
      withdrawals: sums,
    }),
  ),
  async answer({ unpriced, limit, cursor, ...input }, context) {
    const window = periodsOf(input, DAY, 30);
    const { streams, tokenIds } = await scopeOf(context, input);
    const query = { streamIds: idsOf(streams), tokenIds, window, hasUnpriced: unpriced, after: cursor };
    const found = await findTokens(context.sql, { ...query, limit: limit + 1 });
    const { rows, next } = pageOf(found, limit, ({ usd, id }) => [usd, id]);
    const data = rows.map(({ priceKey, price, priceHour, deposits, withdrawals, ...row }) => ({
      ...token.parse(row),
      priceKey,
      price: price === null || priceHour === null ? null : { usd: price, time: isoOf(priceHour) },
      deposits,
      withdrawals,
    }));
    return { data, nextCursor: next ?? null };
  },
});
