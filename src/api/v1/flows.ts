import { z } from "zod";
import { HOUR } from "../../model/time.js";
import { deliveryTimes, type Facet, type RouteGroup, routeFlows, type RouteQuery } from "../../store/reads/flows.js";
import type { Context } from "../context.js";
import { cursorField, pageOf } from "../cursor.js";
import { listOf, oneOf, rowId } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { chainKeys, chainList, filters, limit, page, periodsOf, scopeOf, sums, timeFilters } from "./common.js";
import { token } from "./tokens.js";

const inputOf = (usual: Facet[]) =>
  z.strictObject({
    groupBy: listOf(oneOf(["bridge", "source", "destination", "token"])).default(usual),
    ...filters,
    chain: chainList("Chains at either end."),
    source: chainList("Chains that the value left."),
    destination: chainList("Chains that it went to."),
    ...timeFilters("7 days before `to`"),
    limit: limit(100, 1000),
    cursor: cursorField(rowId.min(0)),
  });

const group = z.object({
  bridge: z.string().optional(),
  source: z.string().optional(),
  destination: z.string().optional(),
  token: token.optional().describe("As it was observed: at the source, if the bridge is read there."),
});

const groupOf = ({ bridge, source, destination, token }: RouteGroup): z.infer<typeof group> => ({
  bridge: bridge ?? undefined,
  source: source ?? undefined,
  destination: destination ?? undefined,
  token: token ?? undefined,
});

async function pageOfGroups<Row extends RouteGroup, Figures>(
  { groupBy, bridge, token, limit, cursor: offset = 0, ...input }: z.infer<ReturnType<typeof inputOf>>,
  context: Context,
  read: (sql: Context["sql"], query: RouteQuery) => Promise<readonly Row[]>,
  figuresOf: (row: Row) => Figures,
) {
  const { streams, tokenIds } = await scopeOf(context, { bridge, token });
  const found = await read(context.sql, {
    ...{ streamIds: idsOf(streams), tokenIds, by: groupBy, offset, limit: limit + 1 },
    window: periodsOf(input, HOUR, 7 * 24),
    chains: chainKeys(context, input.chain),
    sources: chainKeys(context, input.source),
    destinations: chainKeys(context, input.destination),
  });
  const { rows, next } = pageOf(found, limit, () => offset + limit);
  return { data: rows.map((row) => ({ ...groupOf(row), ...figuresOf(row) })), nextCursor: next ?? null };
}

export const flowRoutes = [
  route({
    path: "/v1/flows",
    summary: "Flows by route, largest first",
    description:
      "A transfer counts once, at its deposit, or at its withdrawal if the bridge has never been read at the source. " +
      "One that was refunded, or whose other end is not known, is left out. The window is widened to whole hours.",
    input: inputOf(["source", "destination", "token"]),
    output: page(group.extend({ ...sums.shape, delivered: z.int().describe("How many are joined to a payout.") })),
    answer: (input, context) =>
      pageOfGroups(input, context, routeFlows, ({ usd, transfers, unpriced, delivered, amount, token }) => ({
        ...{ usd, transfers, unpriced, delivered },
        amount: token ? amount : undefined,
      })),
  }),
  route({
    path: "/v1/delivery-times",
    summary: "Median and 95th-percentile delivery time, busiest route first",
    description: "From a deposit's block to its first payout's, for the joined deposits of the window's whole hours.",
    input: inputOf(["bridge", "source", "destination"]),
    output: page(group.extend({ delivered: z.int(), medianSeconds: z.int(), p95Seconds: z.int() })),
    answer: (input, context) =>
      pageOfGroups(input, context, deliveryTimes, ({ delivered, percentiles: [medianSeconds, p95Seconds] }) => ({
        delivered,
        medianSeconds,
        p95Seconds,
      })),
  }),
];
