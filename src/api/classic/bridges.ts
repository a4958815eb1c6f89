import { z } from "zod";
import type { Bridge } from "../../kit/bridge.js";
import { newestHour } from "../../store/reads/ledger.js";
import { flag } from "../fields.js";
import { route } from "../http/route.js";
import { idsOf, type Stream } from "../snapshot.js";
import { chainSummaries, chainSummary } from "./chains.js";
import { bridgeById, bridgeId, chainOrAll, chainsOf, keyOf, nameOf, observedOn, ofBridge } from "./scope.js";
import { allRecentFlows, recentFlows, volumeOf, type WindowName } from "./windows.js";

const identity = { id: z.int(), name: z.string(), displayName: z.string() };
const card = z.object({
  ...identity,
  icon: z.string(),
  url: z.string(),
  slug: z.string(),
  chains: z.array(z.string()),
});
const destinationChain = z.string().describe('A display name, or the string "false".');
const volume = z.number().describe("Half of deposits plus withdrawals, in USD.");
const counts = z.object({ deposits: z.int(), withdrawals: z.int() });
const figures = z.object({
  lastHourlyVolume: volume,
  currentDayVolume: volume,
  lastDailyVolume: volume,
  dayBeforeLastVolume: volume,
  weeklyVolume: volume,
  monthlyVolume: volume,
  lastHourlyTxs: counts,
  currentDayTxs: counts,
  prevDayTxs: counts,
  dayBeforeLastTxs: counts,
  weeklyTxs: counts,
  monthlyTxs: counts,
});

function cardOf(bridge: Bridge): z.infer<typeof card> {
  const { id, name, displayName, icon, url, slug } = bridge;
  return { id, name, displayName, icon, url, slug, chains: chainsOf(bridge).map(nameOf) };
}

const destinationOf = (bridge: Bridge) => (bridge.destinationChain ? nameOf(bridge.destinationChain) : "false");

const list = route({
  path: "/bridges",
  summary: "Every bridge, with its recent volumes",
  description: "By yesterday's volume, largest first.",
  cached: true,
  input: z.strictObject({ includeChains: flag.default(false).describe("Adds the answer of `/bridgechains`.") }),
  output: z.object({
    bridges: z.array(
      card.extend({
        defillamaId: z.string().optional(),
        destinationChain,
        lastHourlyVolume: volume,
        last24hVolume: volume,
        volumePrevDay: volume,
        lastDailyVolume: volume,
        dayBeforeLastVolume: volume,
        volumePrev2Day: volume,
        weeklyVolume: volume,
        monthlyVolume: volume,
      }),
    ),
    dataUpdatedAt: z.iso.datetime().nullable().describe("The start of the newest hour that has a transfer."),
    chains: z.array(chainSummary).optional(),
  }),
  async answer({ includeChains }, context) {
    const flows = await allRecentFlows(context);
    const bridges = context.registry.bridges.map((bridge) => {
      const streams = ofBridge(flows.streams, context.registry, bridge.id);
      const volumeIn = (window: WindowName) => volumeOf(flows.observed(window, streams));
      const [last24h, dayBefore] = [volumeIn("last24h"), volumeIn("dayBefore")];
      return {
        ...cardOf(bridge),
        defillamaId: bridge.protocolId,
        destinationChain: destinationOf(bridge),
        lastHourlyVolume: volumeIn("lastHour"),
        last24hVolume: last24h,
        volumePrevDay: last24h,
        lastDailyVolume: volumeIn("lastDay"),
        dayBeforeLastVolume: dayBefore,
        volumePrev2Day: dayBefore,
        weeklyVolume: volumeIn("week"),
        monthlyVolume: volumeIn("month"),
      };
    });
    return {
      bridges: bridges.sort((a, b) => b.lastDailyVolume - a.lastDailyVolume),
      dataUpdatedAt: (await newestHour(context.sql, idsOf(flows.streams)))?.toISOString() ?? null,
      chains: includeChains ? chainSummaries(context.registry, flows) : undefined,
    };
  },
});

const detail = route({
  path: "/bridge/:id",
  summary: "One bridge's volumes and counts, in all and by chain",
  description: "The entry of a destination chain repeats the bridge's totals, so do not add the entries up.",
  cached: true,
  input: z.strictObject({ id: bridgeId }),
  output: z.object({
    ...identity,
    destinationChain,
    ...figures.shape,
    chainBreakdown: z.record(z.string(), figures.extend({ last24hVolume: volume })),
  }),
  async answer({ id }, context) {
    const bridge = bridgeById(context.registry, id);
    const snapshot = await context.snapshots.current();
    const streams = ofBridge(snapshot.streams, context.registry, id);
    const { observed } = await recentFlows(context, snapshot, streams);

    function figuresOf(some: readonly Stream[]): z.infer<typeof figures> {
      const volumeIn = (window: WindowName) => volumeOf(observed(window, some));
      const countsIn = (window: WindowName) => counts.parse(observed(window, some));
      return {
        lastHourlyVolume: volumeIn("lastHour"),
        currentDayVolume: volumeIn("today"),
        lastDailyVolume: volumeIn("lastDay"),
        dayBeforeLastVolume: volumeIn("dayBefore"),
        weeklyVolume: volumeIn("week"),
        monthlyVolume: volumeIn("month"),
        lastHourlyTxs: countsIn("lastHour"),
        currentDayTxs: countsIn("today"),
        prevDayTxs: countsIn("lastDay"),
        dayBeforeLastTxs: countsIn("dayBefore"),
        weeklyTxs: countsIn("week"),
        monthlyTxs: countsIn("month"),
      };
    }

    const breakdown = chainsOf(bridge).map((chain) => {
      const some = chain === bridge.destinationChain ? streams : observedOn(streams, chain);
      return [nameOf(chain), { ...figuresOf(some), last24hVolume: volumeOf(observed("last24h", some)) }] as const;
    });
    return {
      id,
      name: bridge.name,
      displayName: bridge.displayName,
      destinationChain: destinationOf(bridge),
      ...figuresOf(streams),
      chainBreakdown: Object.fromEntries(breakdown),
    };
  },
});

const transferCounts = route({
  path: "/bridgetxcounts/:chain",
  summary: "Each bridge's transfers on a chain in the last 24 complete hours",
  cached: true,
  input: z.strictObject({ chain: chainOrAll }),
  output: z.object({
    bridges: z.array(
      card.pick({ id: true, displayName: true, slug: true }).extend({
        depositTxs24h: z.int(),
        withdrawTxs24h: z.int(),
        txsPrevDay: z.int().describe("The sum of the other two."),
      }),
    ),
  }),
  async answer({ chain }, context) {
    const { streams, onChain } = await allRecentFlows(context);
    const bridges = context.registry.bridges.map(({ id, displayName, slug }) => {
      const { deposits, withdrawals } = onChain("last24h", chain, ofBridge(streams, context.registry, id));
      const txsPrevDay = deposits + withdrawals;
      return { id, displayName, slug, depositTxs24h: deposits, withdrawTxs24h: withdrawals, txsPrevDay };
    });
    return { bridges };
  },
});

const search = route({
  path: "/bridge-search",
  summary: "Bridges by name or chain",
  cached: true,
  input: z
    .strictObject({
      q: z.string().toLowerCase().optional().describe("Part of the name or display name, in any case."),
      chain: z.string().transform(keyOf).optional(),
    })
    .refine(({ q, chain }) => q ?? chain, "Give q, chain or both."),
  output: z.array(card),
  answer: ({ q = "", chain }, { registry }) =>
    registry.bridges
      .filter(({ name, displayName }) => [name, displayName].some((label) => label.toLowerCase().includes(q)))
      .filter((bridge) => !chain || chainsOf(bridge).includes(chain))
      .map(cardOf),
});

export const bridgeRoutes = [list, detail, transferCounts, search];
