import { z } from "zod";
import type { ChainKey } from "../../model/chains.js";
import { unique } from "../../model/collections.js";
import { spellUsd } from "../../model/value.js";
import type { Registry } from "../../registry/registry.js";
import type { Context } from "../context.js";
import { listOf, oneOf } from "../fields.js";
import { nothing, route } from "../http/route.js";
import { usdOf } from "../usd.js";
import { CHAIN_COINS } from "./chain-coins.js";
import { chainsOf, keyOf, nameOf } from "./scope.js";
import { allRecentFlows, type RecentFlows } from "./windows.js";

const MOST_COMPARED = 10;
const WINDOWS = { day: "last24h", week: "week", month: "calendarMonth" } as const;

const period = oneOf(["day", "week", "month"]).describe(
  "The last 24 complete hours, the 7 days before today, or the days since this date last month.",
);

const listedChains = (registry: Registry) => unique(registry.bridges.flatMap(chainsOf));

export const chainSummary = z.object({
  name: z.string(),
  gecko_id: z.string().nullable(),
  tokenSymbol: z.string().nullable(),
  volumePrevDay: z.number().describe("Yesterday's deposits plus withdrawals in USD, not halved."),
  lastDailyVolume: z.number().describe("The same."),
});

export const chainSummaries = (registry: Registry, flows: RecentFlows): z.infer<typeof chainSummary>[] =>
  listedChains(registry).map((chain) => {
    const { depositE8, withdrawalE8 } = flows.onChain("lastDay", chain);
    const volume = usdOf(depositE8 + withdrawalE8);
    const [gecko_id = null, tokenSymbol = null] = CHAIN_COINS[chain as ChainKey] ?? [];
    return { name: nameOf(chain), gecko_id, tokenSymbol, volumePrevDay: volume, lastDailyVolume: volume };
  });

/** Of the chains that had a transfer, by the size of their net flow. */
async function netFlows(context: Context, name: keyof typeof WINDOWS) {
  const { streams, onChain } = await allRecentFlows(context);
  const size = (net: bigint) => (net < 0n ? -net : net);
  return unique([...listedChains(context.registry), ...streams.map(({ chain }) => chain)])
    .map((key) => ({ key, ...onChain(WINDOWS[name], key) }))
    .filter(({ deposits, withdrawals }) => deposits + withdrawals > 0)
    .map((flow) => ({ ...flow, netE8: flow.depositE8 - flow.withdrawalE8 }))
    .sort((a, b) => Number(size(b.netE8) - size(a.netE8)));
}

const netFlow = <Figure extends z.ZodType>(figure: Figure) =>
  z.object({ chain: z.string(), net_flow: figure, deposited_usd: figure, withdrawn_usd: figure });

export const chainRoutes = [
  route({
    path: "/bridgechains",
    summary: "Every chain that a bridge lists, with yesterday's volume",
    cached: true,
    input: nothing,
    output: z.array(chainSummary),
    answer: async (_, context) => chainSummaries(context.registry, await allRecentFlows(context)),
  }),
  route({
    path: "/netflows/compare",
    summary: "The net flows of some chains, as numbers",
    cached: true,
    input: z.strictObject({ period, chains: listOf(z.string()).describe("Those after the tenth are ignored.") }),
    output: z.object({
      period: z.string(),
      chains: z.array(netFlow(z.number().nullable())),
      missing: z.array(z.string()).optional().describe("The chains without a transfer, as they were spelled."),
    }),
    async answer({ period, chains }, context) {
      const flows = await netFlows(context, period);
      const asked = chains
        .slice(0, MOST_COMPARED)
        .map((typed) => ({ typed, flow: flows.find(({ key }) => key === keyOf(typed)) }));
      const missing = asked.filter(({ flow }) => !flow).map(({ typed }) => typed);
      return {
        period,
        chains: asked.map(({ typed, flow }) => ({
          chain: nameOf(typed),
          net_flow: flow ? usdOf(flow.netE8) : null,
          deposited_usd: flow ? usdOf(flow.depositE8) : null,
          withdrawn_usd: flow ? usdOf(flow.withdrawalE8) : null,
        })),
        missing: missing.length > 0 ? missing : undefined,
      };
    },
  }),
  route({
    path: "/netflows/:period",
    summary: "Each chain's deposits minus its withdrawals, as strings",
    description: "Positive means that value left the chain. Mirrored for a destination chain.",
    cached: true,
    input: z.strictObject({ period }),
    output: z.array(netFlow(z.string())),
    answer: async ({ period }, context) =>
      (await netFlows(context, period)).map((flow) => ({
        chain: nameOf(flow.key),
        net_flow: spellUsd(flow.netE8),
        deposited_usd: spellUsd(flow.depositE8),
        withdrawn_usd: spellUsd(flow.withdrawalE8),
      })),
  }),
];
