import { LRUCache } from "lru-cache";
import { unlessMissing } from "../rpc/checked.js";
import type { Endpoint } from "../rpc/endpoint.js";
import { type Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import type { Errand, Setup } from "../source.js";
import type { Blocks } from "./blocks.js";
import { BadBlock, checkDescent, checkWork, type Header, headerOf } from "./headers.js";
import type { Network } from "./networks.js";
import { bitcoind, DIALECT, esplora, type Node } from "./nodes.js";
import { type Block, checkedBlock } from "./wire.js";

const isUnexplained = (error: unknown) => error instanceof Refusal && error.kind === "unavailable";

function asAsked<H extends Header>(header: H, hash: string): H {
  if (header.hash !== hash) throw new BadBlock(header.height, "is not the one that was asked for");
  return header;
}

/** Blocks from bitcoind or Esplora. An endpoint that serves a bad one has failed, and the next is asked. */
export class PulledBlocks implements Blocks {
  readonly #pool: Pool;
  readonly #kinds = new Map<Endpoint, (line: Line) => Node>();
  readonly #headers = new LRUCache<string, Header>({ max: 1000 });
  #latest: { head: Header; askedAt: number } | undefined;

  constructor(
    private readonly network: Network,
    private readonly setup: Setup,
  ) {
    this.#pool = new Pool(setup.chain, setup.endpoints, setup.meter, (line) => this.#vet(line), DIALECT);
  }

  async head(): Promise<Header> {
    const askedAt = performance.now();
    const { BITCOIN_POLL_SECONDS, BITCOIN_CONFIRMATIONS } = this.setup.settings;
    if (this.#latest && askedAt - this.#latest.askedAt < BITCOIN_POLL_SECONDS * 1000) return this.#latest.head;
    const head = await this.#ask({ urgent: true }, async (node, line) => {
      const height = await node.tipHeight();
      const newest = await this.#header(node, await node.hashAt(height), height);
      // A confirmation counts for its work, and not on the endpoint's word.
      await this.#checkAncestry(node, newest, BITCOIN_CONFIRMATIONS);
      this.#pool.sawHead(line.endpoint, height);
      return newest;
    });
    this.#latest = { head, askedAt };
    return head;
  }

  headerAt(height: number, errand: Errand): Promise<Header> {
    return this.#ask(errand, async (node) => this.#header(node, await node.hashAt(height), height));
  }

  blockAt(height: number, errand: Errand): Promise<Block> {
    return this.#ask(errand, async (node) => this.#block(node, await node.hashAt(height), height));
  }

  async leavesOf({ hash, height }: Header): Promise<Buffer[]> {
    const { transactions } = await this.#ask({}, (node) => this.#block(node, hash, height));
    return transactions.map((tx) => tx.hash);
  }

  locate(txid: string): Promise<number | undefined> {
    return this.#ask({}, (node) => node.heightOf(txid).catch(unlessMissing));
  }

  async #header(node: Node, hash: string, height: number): Promise<Header> {
    const header = { ...(this.#headers.get(hash) ?? asAsked(headerOf(await node.header(hash), height), hash)), height };
    checkWork(this.network, header);
    this.#headers.set(hash, header);
    return header;
  }

  async #block(node: Node, hash: string, height: number): Promise<Block> {
    const block = asAsked(await checkedBlock(this.network, await node.block(hash), height), hash);
    this.#headers.set(hash, headerOf(block.raw, height));
    await this.#checkAncestry(node, block, 1);
    return block;
  }

  async #checkAncestry(node: Node, newest: Header, depth: number): Promise<void> {
    const run = [newest];
    for (let oldest = newest; run.length <= depth && oldest.height > 0; run.unshift(oldest)) {
      oldest = await this.#header(node, oldest.parent, oldest.height - 1);
    }
    run.forEach((header, i) => checkDescent(this.network, run.slice(0, i), header));
  }

  #ask<T>(errand: Errand, work: (node: Node, line: Line) => Promise<T>): Promise<T> {
    return this.#pool.run(errand, (line) =>
      work((this.#kinds.get(line.endpoint) ?? bitcoind)(line), line).catch((error: unknown) => {
        throw error instanceof BadBlock ? line.endpoint.refusal("unknown", error.message) : error;
      }),
    );
  }

  /** Finds out which kind an endpoint is, and that it serves this network. */
  async #vet(line: Line): Promise<void> {
    const refusals: unknown[] = [];
    for (const kind of [bitcoind, esplora]) {
      const genesis = await kind(line)
        .hashAt(0)
        .catch((error: unknown) => void refusals.push(error));
      if (genesis === this.network.genesis) return void this.#kinds.set(line.endpoint, kind);
      if (genesis) throw line.endpoint.refusal("key", `it does not serve ${this.network.name}, the BITCOIN_NETWORK`);
    }
    throw refusals.find((error) => !isUnexplained(error)) ?? refusals[0];
  }
}
