import type { ChainKey } from "../../model/chains.js";
import { addressOf, bytesAt } from "../values.js";
import { type ChainIds, hashOfText } from "./contracts.js";

const DOMAINS: ChainIds = {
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

/** What both legs of a CCTP V2 transfer know. Its nonce is assigned off chain, after the burn. */
interface Terms {
  depositor: string;
  recipient: string;
  amount: bigint;
  maxFee: bigint;
  hookData: string;
}

/** The terms in the body of a V2 message. */
export const termsIn = (body: string): Terms => ({
  recipient: addressOf(bytesAt(body, 36, 32)),
  amount: BigInt(bytesAt(body, 68, 32)),
  depositor: addressOf(bytesAt(body, 100, 32)),
  maxFee: BigInt(bytesAt(body, 132, 32)),
  hookData: bytesAt(body, 228),
});

export function keyOfTerms(source: string | undefined, destination: string | undefined, terms: Terms) {
  if (!source || !destination) return undefined;
  const { depositor, recipient, amount, maxFee, hookData } = terms;
  return hashOfText([source, destination, depositor, recipient, amount, maxFee, hookData].join());
}
