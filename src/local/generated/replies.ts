import { AbiCoder, getBytes, hexlify, keccak256 } from "ethers";
import { LRUCache } from "lru-cache";
import { assetAt } from "./assets.js";
import { type Emitted, encodeWord, type Leg, logsOf } from "./bridges.js";
import type { GeneratedChain } from "./chain.js";

export interface RpcLog {
  address: string;
  topics: string[];
  data: string;
  blockNumber: string;
  blockHash: string;
  blockTimestamp?: string;
  transactionHash: string;
  transactionIndex: string;
  logIndex: string;
  removed: boolean;
}

export const quantity = (value: number): string => `0x${value.toString(16)}`;
const topicsOf = ({ topics }: Emitted) => topics.map((topic) => `0x${encodeWord(topic)}`);

/** The same few contracts, topics and users recur, and hashing them is most of what a header costs. */
const hashes = new LRUCache<string, DataView>({
  max: 20_000,
  memoMethod: (item) => new DataView(getBytes(keccak256(item)).buffer),
});

function bloomOf(logs: Emitted[]): string {
  const bloom = new Uint8Array(256);
  for (const item of new Set(logs.flatMap((log) => [log.address, ...topicsOf(log)]))) {
    const hash = hashes.memo(item);
    for (const offset of [0, 2, 4]) {
      const bit = hash.getUint16(offset) % 2048;
      const byte = 255 - (bit >> 3);
      bloom[byte] = (bloom[byte] ?? 0) | (1 << (bit % 8));
    }
  }
  return hexlify(bloom);
}

const EMPTY_BLOOM = bloomOf([]);

/** One block, spelled as JSON-RPC spells it. */
export class BlockReplies {
  constructor(
    private readonly chain: GeneratedChain,
    private readonly block: number,
    private readonly legs: Leg[] = chain.blocks(block, block)[0]?.[1] ?? [],
  ) {}

  get #place() {
    return { blockNumber: quantity(this.block), blockHash: this.chain.hashOf(this.block) };
  }

  header(withTransactions: boolean) {
    const { chain, block, legs } = this;
    return {
      number: quantity(block),
      hash: chain.hashOf(block),
      parentHash: block > 0 ? chain.hashOf(block - 1) : `0x${encodeWord(0)}`,
      timestamp: quantity(chain.timeOf(block)),
      logsBloom: legs.length > 0 ? bloomOf(legs.flatMap(logsOf)) : EMPTY_BLOOM,
      transactions: withTransactions ? this.transactions() : legs.map(({ txHash }) => txHash),
    };
  }

  transactions() {
    return this.legs.map(({ txHash: hash, account: from, contract: to }, index) => ({
      ...this.#place,
      ...{ hash, from, to, transactionIndex: quantity(index), value: "0x0", input: "0x" },
    }));
  }

  receipts() {
    const logs = this.logs(() => true);
    return this.legs.map((leg, index) => ({
      ...this.#place,
      ...{ transactionHash: leg.txHash, transactionIndex: quantity(index), from: leg.account, to: leg.contract },
      status: "0x1",
      logsBloom: bloomOf(logsOf(leg)),
      logs: logs.filter(({ transactionHash }) => transactionHash === leg.txHash),
    }));
  }

  logs(wanted: (log: Emitted) => boolean): RpcLog[] {
    const logs: RpcLog[] = [];
    let place: { blockNumber: string; blockHash: string } | undefined;
    let logIndex = -1;
    for (const [index, leg] of this.legs.entries()) {
      for (const log of logsOf(leg)) {
        logIndex++;
        if (!wanted(log)) continue;
        logs.push({
          address: log.address,
          topics: topicsOf(log),
          data: `0x${log.data.map(encodeWord).join("")}`,
          ...(place ??= this.#place),
          blockTimestamp: quantity(this.chain.timeOf(this.block)),
          transactionHash: leg.txHash,
          transactionIndex: quantity(index),
          logIndex: quantity(logIndex),
          removed: false,
        });
      }
    }
    return logs;
  }
}

/** What a token answers to `decimals()` or `symbol()`. Undefined for a revert. */
export function callToken(chain: string, to: string, data: string): string | undefined {
  const asset = assetAt(chain, to);
  if (!asset) return "0x";
  if (data === "0x313ce567") return `0x${encodeWord(asset.decimals)}`;
  return data === "0x95d89b41" ? AbiCoder.defaultAbiCoder().encode(["string"], [asset.symbol]) : undefined;
}
