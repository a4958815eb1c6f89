import { Fault } from "../../model/fault.js";
import { keptBytes, keptEnd, keptHeaders } from "../../store/bitcoin.js";
import type { Sql } from "../../store/database.js";
import type { Blocks } from "./blocks.js";
import { type Header, headerOf } from "./headers.js";
import type { Network } from "./networks.js";
import { type Block, decodeBlock } from "./wire.js";

const HASH_BYTES = 32;

export const notKept = (height: number): Fault =>
  new Fault(
    "history-gone",
    `block ${height} is not among the pushed blocks that are kept. Push it, or set BITCOIN_RPC.`,
  );

/** The blocks that a relayer has pushed. They were checked on their way in. */
export class PushedBlocks implements Blocks {
  constructor(
    private readonly network: Network,
    private readonly database: Sql | undefined,
  ) {}

  get #sql(): Sql {
    if (this.database) return this.database;
    throw new Fault("misconfigured", "without a database, blocks must be pulled. Set BITCOIN_RPC.");
  }

  async head(): Promise<Header> {
    const head = await this.#end("last");
    if (head) return head;
    throw new Fault("not-there-yet", `no block of ${this.network.name} has come. Push one, or set BITCOIN_RPC.`);
  }

  earliest(): Promise<Header | undefined> {
    return this.#end("first");
  }

  /** Newest first. */
  async newest(count: number): Promise<Header[]> {
    const to = (await this.#end("last"))?.height ?? -1;
    const kept = await keptHeaders(this.#sql, this.network.name, { from: to - count + 1, to });
    return kept.map(({ header, height }) => headerOf(header, height)).reverse();
  }

  async headerAt(height: number): Promise<Header | undefined> {
    const [kept] = await keptHeaders(this.#sql, this.network.name, { from: height, to: height });
    return kept && headerOf(kept.header, height);
  }

  async blockAt(height: number): Promise<Block> {
    const kept = await keptBytes(this.#sql, this.network.name, height, "raw");
    if (kept?.bytes) return (await decodeBlock(kept.bytes, height)).block;
    if (height > (await this.head()).height) throw new Fault("outdated", `the chain now ends below block ${height}`);
    throw notKept(height);
  }

  async leavesOf({ height, bytes }: Header): Promise<Buffer[]> {
    const kept = await keptBytes(this.#sql, this.network.name, height, "tx_hashes");
    const all = kept?.header.equals(bytes) && kept.bytes;
    if (!all) throw notKept(height);
    return Array.from({ length: all.length / HASH_BYTES }, (_, i) =>
      all.subarray(i * HASH_BYTES, (i + 1) * HASH_BYTES),
    );
  }

  async #end(end: "first" | "last"): Promise<Header | undefined> {
    const kept = await keptEnd(this.#sql, this.network.name, end);
    return kept && headerOf(kept.header, kept.height);
  }
}
