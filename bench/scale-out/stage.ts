// The outside world: generated chains that run fast, and the providers and price service in front of them.
import { GENERATED_BRIDGES } from "../../src/local/generated/bridges.js";
import { Random } from "../../src/local/generated/random.js";
import { generateWorld } from "../../src/local/generated/world.js";
import { DAY, dayOf, HOUR, now } from "../../src/model/time.js";
import { rpcSetting } from "../../src/runtime/settings.js";
import { startCoins, startProvider } from "../../test/support/provider.js";
import { habitsOf, priceTroublesOf, troublesOf } from "../../test/support/troubles.js";

const CHAINS = ["ethereum", "base", "optimism"] as const;
/** Seconds of the chains' time to one of ours, so that Ethereum makes a block a second. */
const SPEED = 12;

export async function startStage(seed: number, seconds: number) {
  const random = new Random(seed, "stage");
  // The run ends soon after yesterday began: it crosses a day, its prices are final, and the API's windows hold it.
  const start = dayOf(now()) - DAY + 600 - seconds * SPEED;
  let clock = () => start;
  const world = generateWorld({ seed, journeysPerDay: 15_000, clock: () => clock() });
  const coins = await startCoins({}, seed);

  const parts = await Promise.all(
    CHAINS.map(async (name) => {
      const chain = world[name];
      // Every provider names the finalized block, so that the truth knows each transfer's status.
      const habits = [0, 1].map(() => ({ ...habitsOf(random), noFinalizedTag: false }));
      const draws = habits.map(async (faults, i) => ({
        habits: faults,
        provider: await startProvider(chain, faults, seed + i),
      }));
      return {
        chain,
        bridges: GENERATED_BRIDGES.filter(({ contracts }) => name in contracts).map((bridge) => bridge.name),
        firstNews: chain.head + 1,
        /** The oldest block that was ordered. Backfills move it down. */
        first: chain.blockAt(start - HOUR),
        endpoints: await Promise.all(draws),
      };
    }),
  );
  const endpoints = parts.flatMap((part) => part.endpoints);
  const settings = parts.map(
    (part) => [rpcSetting(part.chain.name), part.endpoints.map(({ provider }) => provider.url).join()] as const,
  );

  return {
    parts,
    environment: { ...Object.fromEntries(settings), COINS_API: coins.url },

    play(): void {
      const since = performance.now();
      clock = () => start + Math.floor(Math.min(seconds, (performance.now() - since) / 1000) * SPEED);
    },

    changeFaults(): object[] {
      for (const { provider, habits } of endpoints) {
        provider.faults = { ...habits, ...troublesOf(random), delayMs: random.between(20, 150) };
      }
      coins.faults = priceTroublesOf(random);
      return [...endpoints.map(({ provider }) => provider.faults), coins.faults];
    },

    /** One in ten goes past finality. */
    reorg(): string {
      const { chain } = random.pick(parts);
      const { finality } = chain.network;
      const depth = random.chance(0.1) ? finality + random.between(1, 100) : random.between(1, finality / 2);
      chain.reorg(depth);
      return `${depth} blocks of ${chain.name}, up to ${chain.head}`;
    },

    /** Three more hours of history, which overlap what is covered. Or else a reindex of the last hour. */
    nextBackfill() {
      const part = random.pick(parts);
      const { chain, bridges, first } = part;
      const common = { bridges, chain: chain.name };
      if (random.chance(0.25)) {
        return { ...common, fromBlock: chain.blockAt(clock() - HOUR), toBlock: chain.head - 50, reindex: true };
      }
      part.first = chain.blockAt(chain.timeOf(first) - 3 * HOUR);
      return { ...common, fromBlock: part.first, toBlock: first + 100 };
    },

    /** Ends the faults, and says what the product must come to. */
    calm() {
      for (const { provider, habits } of endpoints) provider.faults = habits;
      coins.faults = {};
      // Logs that came late are found when their blocks become final.
      for (const { chain } of parts) chain.mine(chain.network.finality + 50);
      return {
        truth: parts.flatMap(({ chain, first }) => chain.truth(first)),
        news: parts.flatMap(({ chain, firstNews }) => chain.truth(firstNews)),
        finalized: Object.fromEntries(parts.map(({ chain }) => [chain.name, chain.finalized])),
      };
    },

    close: () => Promise.all([coins.close(), ...endpoints.map(({ provider }) => provider.close())]),
  };
}
