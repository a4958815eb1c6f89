import { DAY, HOUR } from "../../model/time.js";
import type { NetworkKey } from "./networks.js";
import { keyOf, wander } from "./random.js";

export interface Asset {
  symbol: string;
  decimals: number;
  /** Its share of the traffic. */
  weight: number;
  typicalPrice: number;
  /** How far its price strays, as a fraction. */
  swing: number;
  /** The coins API has never heard of it. */
  unlisted?: boolean;
  addresses: Partial<Record<NetworkKey, string>>;
}

export const ASSETS: readonly Asset[] = [
  {
    ...{ symbol: "USDC", decimals: 6, weight: 45, typicalPrice: 1, swing: 0.0005 },
    addresses: {
      ethereum: "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
      arbitrum: "0xaf88d065e77c8cc2239327c5edb3a432268e5831",
      base: "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
      optimism: "0x0b2c639c533813f4aa9d7837caf62653d097ff85",
    },
  },
  {
    ...{ symbol: "WETH", decimals: 18, weight: 35, typicalPrice: 3200, swing: 0.2 },
    addresses: {
      ethereum: "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2",
      arbitrum: "0x82af49447d8a07e3bd95bd0d56f35241523fbab1",
      base: "0x4200000000000000000000000000000000000006",
      optimism: "0x4200000000000000000000000000000000000006",
    },
  },
  {
    ...{ symbol: "USDT", decimals: 6, weight: 15, typicalPrice: 1, swing: 0.001 },
    addresses: {
      ethereum: "0xdac17f958d2ee523a2206206994597c13d831ec7",
      arbitrum: "0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9",
      optimism: "0x94b008aa00579c1307b0ef2c499ad98a8ce58e58",
    },
  },
  {
    ...{ symbol: "WBTC", decimals: 8, weight: 4, typicalPrice: 95_000, swing: 0.15 },
    addresses: {
      ethereum: "0x2260fac5e5542a773aa44fbcfedf7c193bc2c599",
      arbitrum: "0x2f2a2543b76a4166549f7aab2e75bef0aefc5b0f",
    },
  },
  {
    ...{ symbol: "NOPRICE", decimals: 18, weight: 1, typicalPrice: 0.04, swing: 0, unlisted: true },
    addresses: {
      ethereum: "0x1111111111111111111111111111111111110001",
      base: "0x1111111111111111111111111111111111110002",
    },
  },
];

export const assetAt = (chain: string, address: string): Asset | undefined =>
  ASSETS.find(({ addresses }) => addresses[chain as NetworkKey] === address.toLowerCase());

const KEYS = new Map(ASSETS.map((asset) => [asset, keyOf(asset.symbol)]));

/** Dollars for one whole token. */
export function priceOf(asset: Asset, time: number): number {
  const key = KEYS.get(asset) ?? 0;
  const trend = wander(key, time / (9 * DAY)) + 0.2 * wander(key + 1, time / DAY) + 0.04 * wander(key + 2, time / HOUR);
  return Number((asset.typicalPrice * Math.exp(asset.swing * trend)).toPrecision(7));
}
