import { z } from "zod";
import { DAY } from "../../model/time.js";
import { type Emitted, encodeWord } from "./bridges.js";
import type { GeneratedChain } from "./chain.js";
import { BlockReplies, callToken, quantity, type RpcLog } from "./replies.js";

/** Bounds the work that one call can ask for. */
const WIDEST_RANGE_DAYS = 10;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

const hex = z
  .string()
  .toLowerCase()
  .regex(/^0x[\da-f]*$/);
const tag = z.union([z.enum(["earliest", "finalized", "safe", "latest", "pending"]), hex.min(3)]);
const anyOf = z
  .union([hex, z.array(hex)])
  .nullish()
  .transform((values) => [values ?? []].flat());
const logFilter = z.object({
  fromBlock: tag.default("latest"),
  toBlock: tag.default("latest"),
  blockHash: hex.optional(),
  address: anyOf,
  topics: z.array(anyOf).default([]),
});
const tokenCall = z.object({ to: hex, data: hex.optional(), input: hex.optional() });
const call = z.object({ id: z.unknown(), method: z.string(), params: z.array(z.unknown()).default([]) });

/** A node's view of a chain, for the length of one request. One that lags has an earlier head. */
export class Node {
  constructor(
    readonly chain: GeneratedChain,
    readonly head = chain.head,
  ) {}

  /** Answers a request's body: one call, or a batch. */
  reply(body: unknown): unknown {
    return Array.isArray(body) ? body.map((each) => this.#replyTo(each)) : this.#replyTo(body);
  }

  #replyTo(body: unknown) {
    const { data } = call.safeParse(body);
    const envelope = { jsonrpc: "2.0", id: data?.id ?? null };
    try {
      if (!data) throw new RpcError(-32600, "invalid request");
      return { ...envelope, result: this.answer(data.method, data.params) ?? null };
    } catch (error) {
      if (error instanceof z.ZodError) return { ...envelope, error: { code: -32602, message: "invalid params" } };
      if (error instanceof RpcError) return { ...envelope, error: { code: error.code, message: error.message } };
      throw error;
    }
  }

  protected answer(method: string, [first, second]: unknown[]): unknown {
    switch (method) {
      case "eth_chainId":
        return quantity(this.chain.network.chainId);
      case "eth_blockNumber":
        return quantity(this.head);
      case "eth_getBlockByNumber":
      case "eth_getBlockByHash":
        return this.#block(this.numberOf(tag.parse(first)))?.header(second === true);
      case "eth_getBlockReceipts":
        return this.#block(this.numberOf(tag.parse(first)))?.receipts();
      case "eth_getTransactionByHash":
        return this.#blockOfTx(first)
          ?.transactions()
          .find(({ hash }) => hash === hex.parse(first));
      case "eth_getTransactionReceipt":
        return this.#blockOfTx(first)
          ?.receipts()
          .find(({ transactionHash }) => transactionHash === hex.parse(first));
      case "eth_getLogs":
        return this.#filterLogs(logFilter.parse(first));
      case "eth_call":
        return this.#call(tokenCall.parse(first));
      default:
        throw new RpcError(-32601, `the method ${method} does not exist/is not available`);
    }
  }

  /** The block that a tag, a number or a hash names. Infinity for a hash that is not on the chain. */
  protected numberOf(name: string): number {
    if (name === "earliest") return 0;
    if (name === "finalized" || name === "safe") return this.head - this.chain.network.finality;
    if (!name.startsWith("0x")) return this.head;
    if (name.length < 66) return Number(name);
    const block = Number(name.slice(0, 10));
    return this.chain.hashOf(block) === name ? block : Infinity;
  }

  protected logs(from: number, to: number, wanted: (log: Emitted) => boolean): RpcLog[] {
    const widest = (WIDEST_RANGE_DAYS * DAY) / this.chain.network.blockSeconds;
    if (to > this.head) throw new RpcError(-32602, "block range extends beyond current head block");
    if (from > to) throw new RpcError(-32602, "invalid block range params");
    if (to - from >= widest) throw new RpcError(-32602, `query exceeds max block range ${widest}`);
    return this.chain.blocks(from, to).flatMap((block) => new BlockReplies(this.chain, ...block).logs(wanted));
  }

  #filterLogs({ fromBlock, toBlock, blockHash, address, topics }: z.infer<typeof logFilter>): RpcLog[] {
    const [from, to] = [this.numberOf(blockHash ?? fromBlock), this.numberOf(blockHash ?? toBlock)];
    if (to === Infinity) throw new RpcError(-32000, "unknown block");
    const words = topics.map((choices) => new Set(choices.map(encodeWord)));
    const wanted = (log: Emitted) =>
      (address.length === 0 || address.includes(log.address)) &&
      words.every((choices, position) => {
        const topic = log.topics[position];
        return topic !== undefined && (choices.size === 0 || choices.has(encodeWord(topic)));
      });
    return this.logs(from, to, wanted);
  }

  #call({ to, data, input }: z.infer<typeof tokenCall>): string {
    const result = callToken(this.chain.name, to, data ?? input ?? "0x");
    if (result === undefined) throw new RpcError(3, "execution reverted");
    return result;
  }

  #block(block = Infinity): BlockReplies | undefined {
    return block <= this.head ? new BlockReplies(this.chain, block) : undefined;
  }

  #blockOfTx(txHash: unknown): BlockReplies | undefined {
    return this.#block(this.chain.blockOfTx(hex.length(66).parse(txHash)));
  }
}
