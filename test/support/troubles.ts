// Providers' faults, drawn at random.
import type { Random } from "../../src/local/generated/random.js";
import type { Faults } from "./provider.js";

const some = (random: Random, chance: number, faults: Faults): Faults =>
  Object.fromEntries(Object.entries(faults).filter(() => random.chance(chance)));

/** What a provider is like for the whole run. */
export const habitsOf = (random: Random) =>
  some(random, 0.3, {
    maxRange: random.pick([100, 500, 2000]),
    maxResults: random.pick([150, 1000]),
    silentCap: random.between(40, 400),
    maxBatch: random.pick([3, 20, 50]),
    logTimes: random.pick(["missing", "zero"] as const),
    logIndexes: random.pick(["repeating", "overflowing"] as const),
    noFinalizedTag: true,
  });

/** What comes and goes. Together these stay short of finality, past which a node's word is all there is. */
export const troublesOf = (random: Random) =>
  some(random, 0.25, {
    fail: 0.3,
    hang: 0.05,
    throttle: 0.05,
    nullBlocks: 0.2,
    lag: { share: 0.4, blocks: random.between(1, 30) },
    headBack: random.between(1, 15),
    lateLogs: random.between(1, 10),
  });

export const priceTroublesOf = (random: Random) => some(random, 0.15, { fail: 1, throttle: 0.5 });
