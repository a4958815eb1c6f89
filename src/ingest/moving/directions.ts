// Where bridges-server stores a deposit as a withdrawal, or the other way round.
import type { Bridge } from "../../kit/bridge.js";

/** It takes all of their directions from the far chain. */
const REVERSED = new Set(
  `agglayer assetchainbridge butterswap ccip clementine fastbtc flyover fxrp rootstock shimmerbridge teleswap
  thresholdnetwork tokenbridge`.split(/\s+/),
);

/** Of those, the ones whose sender and recipient trade places too. */
const PARTIES_REVERSED = new Set(["assetchainbridge", "butterswap", "rootstock"]);

/** Reversed on some chains. */
const REVERSED_ON: Partial<Record<string, readonly string[]>> = {
  "citrea-usdc": ["citrea"],
  "citrea-usdt": ["citrea"],
  "citrea-wbtc": ["citrea"],
  symbiosis: ["symbiosis", "citrea"],
};

/** Symbiosis's synthesis contracts are reversed and its portals are not. These chains have both, and no row says which. */
const SYMBIOSIS_BOTH = ["ethereum", "bsc", "telos", "era", "arbitrum", "base", "ftn", "rsk", "zeta", "quai"];

export const isInDoubt = (bridge: string, chain: string): boolean =>
  bridge === "symbiosis" && SYMBIOSIS_BOTH.includes(chain);

/** 1sec is reversed for the tokens that are at home on ICP. */
const ICP_TOKENS = new Set([
  "0x00f3c42833c3170159af4e92dbb451fb3f708917",
  "0xecc5f868add75f4ff9fd00bbbde12c35ba2c9c89",
  "0xdb95092c454235e7e666c4e226dbbbcdeb499d25",
  "0x86856814e74456893cfc8946bedcbb472b5fa856",
]);

/** Coins paid to their wallets are stored as withdrawals. */
const WALLETS = new Set(["cometbridge", "minibridge", "orbiter"]);

const PARTLY_REVERSED = new Set([...Object.keys(REVERSED_ON), ...WALLETS, "1sec", "chainport", "portal"]);

/** How much of a bridge's volume is on the other side there, on one chain or over all. */
export function reversalOf(bridge: string, chain = ""): "none" | "part" | "all" {
  if (REVERSED.has(bridge) || REVERSED_ON[bridge]?.includes(chain)) return "all";
  if (chain && REVERSED_ON[bridge]) return isInDoubt(bridge, chain) ? "part" : "none";
  return PARTLY_REVERSED.has(bridge) ? "part" : "none";
}

export const hasPartiesReversed = (bridge: string): boolean => PARTIES_REVERSED.has(bridge);

interface Stored {
  isDeposit: boolean;
  token: string;
  from: string | undefined;
  to: string | undefined;
}

/** Tells which of a stream's rows were stored the wrong way round. Hex must be in lower case. */
export function reversedIn({ name, watches }: Bridge, chain: string): (row: Stored) => boolean {
  if (reversalOf(name, chain) === "all") return () => true;
  if (name === "1sec") return ({ token }) => ICP_TOKENS.has(token);
  if (!WALLETS.has(name)) return () => false;
  const wallets = new Set(watches.flatMap((watch) => (watch.kind === "transactions" ? watch.address : [])));
  return ({ isDeposit, from = "", to = "" }) => !isDeposit && wallets.has(to) && !wallets.has(from);
}
