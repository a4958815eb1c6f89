import { noise, wander } from "./random.js";

export interface Network {
  chainId: number;
  /** Its number in Circle's protocol. */
  circleDomain: number;
  blockSeconds: number;
  /** Roughly its height at the start of 2025, so that block numbers look familiar. */
  height2025: number;
  /** How far `finalized` trails the head, in blocks. */
  finality: number;
}

export const NETWORKS = {
  ethereum: { chainId: 1, circleDomain: 0, blockSeconds: 12, height2025: 21_526_000, finality: 64 },
  arbitrum: { chainId: 42161, circleDomain: 3, blockSeconds: 0.25, height2025: 290_687_000, finality: 3600 },
  base: { chainId: 8453, circleDomain: 6, blockSeconds: 2, height2025: 24_450_000, finality: 450 },
  optimism: { chainId: 10, circleDomain: 2, blockSeconds: 2, height2025: 130_045_000, finality: 450 },
} satisfies Record<string, Network>;

export type NetworkKey = keyof typeof NETWORKS;
export const NETWORK_KEYS = Object.keys(NETWORKS) as NetworkKey[];

const START_OF_2025 = 1_735_689_600;

/**
 * Block times jitter, and their pace drifts by up to 15%, so that no interpolation gets them right.
 * The terms are small enough that a block is never older than its parent.
 */
export function timeOfBlock({ blockSeconds, height2025 }: Network, key: number, block: number): number {
  const beats = block - height2025 + 0.8 * noise(key, block) + 100 * wander(key + 1, block / 2100);
  return START_OF_2025 + Math.floor(beats * blockSeconds);
}

/** The last block made at or before `time`. */
export function blockAtTime(network: Network, key: number, time: number): number {
  let block = network.height2025 + Math.floor((time - START_OF_2025) / network.blockSeconds) - 128;
  for (let step = 128; step >= 1; step /= 2) if (timeOfBlock(network, key, block + step) <= time) block += step;
  return block;
}
