import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { DAY, dayOf } from "../../model/time.js";
import { E8 } from "../../model/value.js";
import type { Context } from "../context.js";
import { route } from "../http/route.js";
import { type Days, totalsByDay } from "../ledger.js";
import { ALL, bridgeId, chainOrAll, mirroredOn, observedOn, ofBridge } from "./scope.js";

const FIRST_DAY = Date.UTC(2022, 8, 1) / 1000;

const series = z.array(
  z.object({
    date: z.string().describe("The start of the day, in Unix seconds."),
    depositUSD: z.number(),
    withdrawUSD: z.number(),
    depositTxs: z.int(),
    withdrawTxs: z.int(),
  }),
);

async function dailyVolumes(context: Context, chain: string, id?: number): Promise<z.infer<typeof series>> {
  const snapshot = await context.snapshots.current();
  const streams = ofBridge(snapshot.streams, context.registry, id);
  const [observed, mirrored] = await Promise.all([
    context.ledger.allDays(snapshot, observedOn(streams, chain)),
    context.ledger.allDays(snapshot, mirroredOn(streams, chain)),
  ]);
  const window = { from: FIRST_DAY, to: dayOf(snapshot.hour) + DAY };
  const total = (own: keyof Days, opposite: keyof Days) => {
    const [here, there] = [totalsByDay(observed, own, window), totalsByDay(mirrored, opposite, window)];
    return (day: number) => (here[day] ?? 0) + (there[day] ?? 0);
  };
  const [depositE8, withdrawalE8] = [total("depositE8", "withdrawalE8"), total("withdrawalE8", "depositE8")];
  const [deposits, withdrawals] = [total("deposits", "withdrawals"), total("withdrawals", "deposits")];
  const points = Array.from({ length: (window.to - window.from) / DAY }, (_, day) => ({
    date: String(FIRST_DAY + day * DAY),
    depositUSD: depositE8(day) / E8,
    withdrawUSD: withdrawalE8(day) / E8,
    depositTxs: deposits(day),
    withdrawTxs: withdrawals(day),
  }));
  const first = points.findIndex((point) => point.depositTxs + point.withdrawTxs > 0);
  return first < 0 ? [] : points.slice(first);
}

export const volumeRoutes = [
  route({
    path: "/bridgevolume/slug/:slug",
    summary: "A bridge's daily volumes, by its slug",
    cached: true,
    input: z.strictObject({ slug: z.string().describe("Exactly as in `/bridges`.") }),
    output: z.object({
      bridge: z.object({ id: z.int(), displayName: z.string(), slug: z.string(), bridgeDbName: z.string() }),
      dailyVolumes: series,
    }),
    async answer({ slug }, context) {
      const bridge = context.registry.bridges.find((candidate) => candidate.slug === slug);
      if (!bridge) throw new InputError(`There is no bridge with the slug "${slug}". /bridges lists them all.`);
      const { id, displayName, name } = bridge;
      return {
        bridge: { id, displayName, slug, bridgeDbName: name },
        dailyVolumes: await dailyVolumes(context, ALL, id),
      };
    },
  }),
  route({
    path: "/bridgevolume/:chain",
    summary: "A chain's daily volumes",
    description: "Every day from the first active one to the unfinished today. Mirrored for a destination chain.",
    cached: true,
    input: z.strictObject({ chain: chainOrAll, id: bridgeId.optional() }),
    output: series,
    answer: ({ chain, id }, context) => dailyVolumes(context, chain, id),
  }),
];
