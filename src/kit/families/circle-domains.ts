import { type ChainKey } from "../index.js";

const DOMAINS: Partial<Record<string, ChainKey>> = {
  0: "ethereum",
  1: "avax",
  2: "optimism",
  3: "arbitrum",
  4: "noble",
  5: "solana",
  6: "base",
  7: "polygon",
  8: "sui",
  9: "aptos",
  10: "unichain",
  11: "linea",
  12: "codex",
  13: "sonic",
  14: "wc",
  15: "monad",
  16: "sei",
  17: "bsc",
  18: "xdc",
  19: "hyperliquid",
  21: "ink",
  22: "plume_mainnet",
  25: "starknet",
};

/** The chain behind one of Circle's domain numbers, which CCTP and Gateway share. */
export const chainOfDomain = (domain: bigint): ChainKey | undefined => DOMAINS[String(domain)];
