import { NATIVE } from "../../model/transfer.js";
import type { Settings } from "../../runtime/settings.js";

/** What Bitcoin Core's consensus rules and address formats say of one network. */
export interface Network {
  name: Settings["BITCOIN_NETWORK"];
  genesis: string;
  /** The token of its transfers. A test coin has a name of its own, so that it is never priced as bitcoin. */
  coin: string;
  /** The easiest target, in its compact form. */
  limitBits: number;
  /** Blocks from this height or this time on need this much work, whatever their parents claim. */
  floor?: { height: number; time: number; bits: number };
  /** `lenient`: a block that comes 20 minutes after its parent may have the easiest target. */
  difficulty: "strict" | "lenient" | "none";
  /** A new target derives from that of the period's first block, not its last (BIP 94). */
  retargetsFromFirst?: boolean;
  /** From here on a coinbase states its height (BIP 34). */
  statesHeightFrom: number;
  prefixes: { bech32: string; pubKeyHash: number; scriptHash: number };
}

const TEST = {
  coin: "test-btc",
  limitBits: 0x1d00ffff,
  statesHeightFrom: 1,
  prefixes: { bech32: "tb", pubKeyHash: 0x6f, scriptHash: 0xc4 },
};

export const NETWORKS: Record<Network["name"], Network> = {
  mainnet: {
    name: "mainnet",
    genesis: "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f",
    coin: NATIVE,
    limitBits: 0x1d00ffff,
    // A sixteenth of the work of that block.
    floor: { height: 702_861, time: Date.UTC(2021, 9) / 1000, bits: 0x1800ed0e },
    difficulty: "strict",
    statesHeightFrom: 227_931,
    prefixes: { bech32: "bc", pubKeyHash: 0x00, scriptHash: 0x05 },
  },
  testnet: {
    ...TEST,
    name: "testnet",
    genesis: "000000000933ea01ad0ee984209779baaec3ced90fa3f408719526f8d77f4943",
    difficulty: "lenient",
    statesHeightFrom: 21_111,
  },
  testnet4: {
    ...TEST,
    name: "testnet4",
    genesis: "00000000da84f2bafbbc53dee25a72ae507ff4914b867c565be350b0da8bf043",
    difficulty: "lenient",
    retargetsFromFirst: true,
  },
  signet: {
    ...TEST,
    name: "signet",
    genesis: "00000008819873e925422c1ff0f99f7cc9bbb232af63a077a480a3633bee1ef6",
    limitBits: 0x1e0377ae,
    difficulty: "strict",
  },
  regtest: {
    ...TEST,
    name: "regtest",
    genesis: "0f9188f13cb7b2c71f2a335e3a4fc328bf5beb436012afca590b1a11466e2206",
    limitBits: 0x207fffff,
    difficulty: "none",
    prefixes: { ...TEST.prefixes, bech32: "bcrt" },
  },
};
