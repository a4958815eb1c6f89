import { z } from "zod";
import { release, streamsOfRange, withhold } from "../../ingest/withholding.js";
import { isoOf } from "../../model/time.js";
import { extentOf } from "../../model/withholding.js";
import { boundOf } from "../../registry/backfills.js";
import { listWithholdings, type Withheld } from "../../store/withholdings.js";
import { wholeNumber } from "../fields.js";
import { route } from "../http/route.js";
import { decimal, isoTime, streamFilters, wanted } from "../v1/common.js";
import { actorFields, rangeFields, withTimes } from "../v1/operator.js";
import { extent, shownExtent } from "../v1/streams.js";

const withholding = extent.extend({
  ...{ id: z.int(), bridge: z.string(), chain: z.string() },
  ...{ time: isoTime, by: z.string(), reason: z.string().nullable() },
  transfers: z.int().describe("What it holds back now. Where two overlap, a transfer is in both."),
  unpriced: z.int(),
  usd: decimal,
});
const list = z.object({ data: z.array(withholding) });

function shown(all: readonly Withheld[]): z.infer<typeof list> {
  const data = all.map((each) => withholding.parse({ ...each, ...shownExtent(each), time: isoOf(each.at) }));
  return { data };
}

export const withholdingRoutes = [
  route({
    method: "post",
    path: "/v1/withholdings",
    summary: "Take a range out of every total, route and feed",
    description: "One withholding for each chosen chain. One that exists with just this range is returned as it is.",
    admin: true,
    status: 201,
    input: z.strictObject({
      ...rangeFields("With no end, all that is still to come is withheld too."),
      ...actorFields,
    }),
    output: list,
    async answer({ by, reason, ...typed }, { registry, sql }) {
      const { bridge, chain, ...bounds } = withTimes(typed);
      const range = extentOf(boundOf("from", bounds, String), boundOf("to", bounds, String));
      return shown(await withhold(sql, streamsOfRange(registry, bridge, chain, range), range, { by, reason }));
    },
  }),
  route({
    path: "/v1/withholdings",
    summary: "What is withheld, by whom and why",
    admin: true,
    input: z.strictObject(streamFilters),
    output: list,
    async answer(filters, context) {
      const isWanted = wanted(context, filters);
      return shown((await listWithholdings(context.sql)).filter(({ bridge, chain }) => isWanted(bridge, chain)));
    },
  }),
  route({
    method: "delete",
    path: "/v1/withholdings/:id",
    summary: "Put a withheld range back",
    description: "What another withholding covers stays withheld.",
    admin: true,
    input: z.strictObject({ id: wholeNumber(1, 2 ** 31 - 1, "must be a withholding's number"), ...actorFields }),
    output: list,
    answer: async ({ id, ...by }, { sql }) => shown(await release(sql, [id], by)),
  }),
];
