import { groupBy } from "../../model/collections.js";
import { hourOf } from "../../model/time.js";
import { priceOf } from "./assets.js";
import type { Leg } from "./bridges.js";
import { blockAtTime, type Network, type NetworkKey, NETWORKS, timeOfBlock } from "./networks.js";
import { digest, keyOf, Random } from "./random.js";
import { timeOfTx, type Traffic } from "./traffic.js";

/** A transfer as an indexer should end up with it. */
export interface TrueTransfer {
  bridge: string;
  chain: string;
  block: number;
  time: number;
  txHash: string;
  isDeposit: boolean;
  token: string;
  amount: bigint;
  /** A deposit's sender, or a withdrawal's recipient. */
  account: string;
  usd: number | undefined;
}

/** One chain. Only what a reorg has replaced is stored; the rest is computed when asked for. */
export class GeneratedChain {
  readonly network: Network;
  readonly #key: number;
  readonly #replaced = new Map<number, { fork: number; legs: Leg[] }>();
  #forks = 0;
  #mined = 0;

  constructor(
    readonly name: NetworkKey,
    private readonly traffic: Traffic,
    private readonly clock: () => number,
  ) {
    this.network = NETWORKS[name];
    this.#key = keyOf(traffic.seed, name);
  }

  get head(): number {
    return this.blockAt(this.clock()) + this.#mined;
  }

  get finalized(): number {
    return this.head - this.network.finality;
  }

  timeOf(block: number): number {
    return timeOfBlock(this.network, this.#key, block);
  }

  /** The last block made at or before `time`. */
  blockAt(time: number): number {
    return blockAtTime(this.network, this.#key, time);
  }

  /** It starts with the block's number, so that a block can be found by its hash. */
  hashOf(block: number): string {
    const rest = digest(this.#key, block, this.#replaced.get(block)?.fork ?? 0);
    return `0x${block.toString(16).padStart(8, "0")}${rest.slice(8)}`;
  }

  /** The blocks that have transactions, in order, both ends included. */
  blocks(from: number, to: number): [block: number, legs: Leg[]][] {
    const waiting = this.traffic.legs(this.name, this.timeOf(from - 1) + 1, this.timeOf(to));
    const blocks = groupBy(waiting, ({ time }) => this.blockAt(time - 1) + 1);
    for (const [block, { legs }] of this.#replaced) if (block >= from && block <= to) blocks.set(block, legs);
    return [...blocks].filter(([, legs]) => legs.length > 0).sort(([a], [b]) => a - b);
  }

  blockOfTx(txHash: string): number | undefined {
    const isIt = (leg: Leg) => leg.txHash === txHash;
    for (const [block, { legs }] of this.#replaced) if (legs.some(isIt)) return block;
    const block = this.blockAt(timeOfTx(txHash) - 1) + 1;
    return block <= this.head && this.blocks(block, block)[0]?.[1].some(isIt) ? block : undefined;
  }

  /** Moves the head ahead of the clock. */
  mine(blocks = 1): void {
    this.#mined += blocks;
  }

  /** Replaces the newest blocks. Of their transactions some stay, some move, some vanish and some give way to others. */
  reorg(depth: number): void {
    const [to, fork] = [this.head, ++this.#forks];
    const from = to - depth + 1;
    const random = new Random(this.#key, "fork", fork);
    const before = this.blocks(from, to);
    for (let block = from; block <= to; block++) this.#replaced.set(block, { fork, legs: [] });
    for (const [block, legs] of before) {
      for (const leg of legs) {
        const fate = random.pick(["stays", "moves", "vanishes", "gives way"] as const);
        if (fate === "vanishes") continue;
        const home = this.#replaced.get(fate === "stays" ? block : random.between(from, to));
        home?.legs.push(fate === "gives way" ? { ...leg, txHash: `0x${digest(leg.txHash, fork)}` } : leg);
      }
    }
  }

  /** A reorg just deep enough to replace the newest transaction, unless that is final. */
  reorgNewest(): void {
    const [block] = this.blocks(this.finalized + 2, this.head).at(-1) ?? [];
    if (block) this.reorg(this.head - block + 1);
  }

  /** Every transfer in these blocks as the chain now stands, valued at the start of its hour. */
  truth(from: number, to = this.head): TrueTransfer[] {
    return this.blocks(from, to).flatMap(([block, legs]) =>
      legs.flatMap(({ journey: { bridge, asset }, chain, txHash, isDeposit, token, amount, account, copies }) => {
        const time = this.timeOf(block);
        const usd = asset.unlisted ? undefined : (Number(amount) / 10 ** asset.decimals) * priceOf(asset, hourOf(time));
        const transfer = { bridge: bridge.name, chain, block, time, txHash, isDeposit, token, amount, account, usd };
        return Array.from({ length: copies }, () => transfer);
      }),
    );
  }
}
