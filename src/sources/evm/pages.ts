import type { Log } from "../../kit/abi.js";
import { ensure, unique } from "../../model/collections.js";
import { type Range, sizeOf } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import type { Endpoint } from "../rpc/endpoint.js";
import type { Limit } from "../rpc/limit.js";
import type { Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import type { Errand } from "../source.js";
import { admits, type Filter, splitFilter, termsIn } from "./filters.js";
import { Habits } from "./habits.js";
import { duplicatesIn, type FetchedLog, inChainOrder, logsCall, logsOf, tangledBlocks } from "./logs.js";
import { askWithHeader } from "./proof.js";
import { blockLogs, blockLogsByTransaction } from "./receipts.js";
import type { Tips } from "./tips.js";

/** What to look for. */
export interface Query {
  filters: readonly Filter[];
  /** Merged filters admit more than is wanted. */
  wants(log: Log): boolean;
  /** The most blocks whose logs fit in one reply. It follows the traffic, not the endpoint. */
  crowding: Limit;
}

/** Every log of a range. */
export interface Page {
  range: Range;
  logs: FetchedLog[];
  /** The last block that was asked for, which may lie beyond `range`. */
  asked: Mark | undefined;
}

/** A page with the blocks that only their receipts can vouch for. */
interface Draft extends Page {
  doubtful: number[];
  /** Logs that came twice: a provider's slip, or equal events under a repeated index. */
  duplicates: Set<FetchedLog>;
  /** Blocks in which the replies do not say how a transaction's logs were ordered. */
  tangled?: number[];
  isRefused?: boolean;
}

/** Below this, a reply is not worth a receipt call for every transaction of its block. */
const LEAST_PLAUSIBLE_CAP = 8;

const contentOf = ({ txIndex, address, topics, data }: FetchedLog) => [txIndex, address, ...topics, data].join();

/** Asks for logs, and returns only what can be trusted to be whole. */
export class Pages {
  readonly #habits = new Map<Endpoint, Habits>();

  constructor(
    private readonly pool: Pool,
    private readonly tips: Tips,
  ) {}

  /** How many blocks the next call will probably take. */
  width({ crowding }: Query, endpoint = this.pool.first): number {
    return Math.min(crowding.value, endpoint ? this.#habitsOf(endpoint).range.value : Infinity);
  }

  /** As much of the start of `range` as one call gives. */
  async first(query: Query, range: Range, errand: Errand): Promise<Page> {
    for (;;) {
      const draft = await this.pool.run(errand, (line) => this.#draft(query, range, line));
      if (!draft) continue;
      return { range: draft.range, asked: draft.asked, logs: await this.#resolve(draft, query, errand) };
    }
  }

  #habitsOf(endpoint: Endpoint): Habits {
    return ensure(this.#habits, endpoint, () => new Habits());
  }

  /** Undefined when the endpoint wants a smaller question. */
  async #draft(query: Query, whole: Range, line: Line): Promise<Draft | undefined> {
    const habits = this.#habitsOf(line.endpoint);
    const range = { from: whole.from, to: Math.min(whole.to, whole.from + this.width(query, line.endpoint) - 1) };
    const filters = query.filters.flatMap((filter) => splitFilter(filter, habits.terms.value));
    await habits.checkHistory(whole, this.tips.latest?.finalized ?? Infinity, line);
    try {
      const calls = filters.map((filter) => logsCall(filter, range));
      const { mark, outcomes } = await askWithHeader(range.to, calls, line);
      // The header says that the node has these blocks, whatever this refusal's words suggest.
      const vague = outcomes.find((outcome) => outcome instanceof Refusal && outcome.reason === "behind");
      if (vague instanceof Refusal && line.failures >= 3) throw new Refusal("unknown", vague.message);
      const replies = outcomes.map((outcome) => logsOf(outcome, range, line));
      habits.range.accepted(sizeOf(range));
      habits.terms.accepted(termsIn(filters));
      query.crowding.accepted(sizeOf(range));
      return { ...trustworthy(replies, filters, range, habits), asked: mark };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const [size, terms] = [sizeOf(range), termsIn(filters)];
      const { reason, stated } = error;
      if (reason === "results" && size === 1) {
        return { range, logs: [], asked: undefined, doubtful: [range.from], duplicates: new Set(), isRefused: true };
      }
      if (reason === "results") query.crowding.refused(size);
      else if (reason === "range" && size > 1) habits.range.refused(size, stated);
      else if (reason === "terms" && terms > 1) habits.terms.refused(terms, stated);
      else {
        // Some endpoints meet a large question with a timeout, a 503 or words that we have never seen.
        const isSuspect = (reason === "unknown" && line.failures >= 1) || (reason === "rate" && line.failures >= 5);
        if (isSuspect && size > 1) habits.range.refused(size);
        else if (isSuspect && terms > 10) habits.terms.refused(terms);
        throw error;
      }
      return undefined;
    }
  }

  async #resolve(
    { logs, doubtful, duplicates, tangled = [], isRefused }: Draft,
    query: Query,
    errand: Errand,
  ): Promise<FetchedLog[]> {
    if (doubtful.length === 0) return logs;
    const settle = async (block: number) => {
      const given = logs.filter((log) => log.block === block);
      const distinct = given.filter((log) => !duplicates.has(log));
      const isTangled = tangled.includes(block);
      const isWorthIt =
        isRefused === true || isTangled || given.length >= LEAST_PLAUSIBLE_CAP || distinct.length < given.length;
      const all =
        (await blockLogs(this.pool, block, errand)) ??
        (isWorthIt ? await blockLogsByTransaction(this.pool, block, errand) : []);
      const admitted = all.filter((log) => query.filters.some((filter) => admits(filter, log)));
      // Where a log's hash is not its receipt's, the log's stands: another read may need no receipts, and must agree.
      const txHashes = new Map(given.map((log) => [contentOf(log), log.txHash]));
      for (const log of admitted) log.txHash = txHashes.get(contentOf(log)) ?? log.txHash;
      // Receipts can lack a chain's system logs, so they only ever add, or put in order.
      return admitted.length > distinct.length || (isTangled && admitted.length === distinct.length)
        ? admitted
        : distinct;
    };
    const settled = await Promise.all(doubtful.map(settle));
    return [...logs.filter((log) => !doubtful.includes(log.block)), ...settled.flat()].sort(inChainOrder);
  }
}

/** Joins the replies, up to the block in which any of them may have been cut off. */
function trustworthy(replies: FetchedLog[][], filters: Filter[], range: Range, habits: Habits): Omit<Draft, "asked"> {
  const capped = replies.filter((logs) => habits.mayBeCapped(logs, range));
  const cut = Math.min(...capped.map((logs) => logs.at(-1)?.block ?? Infinity));
  const to = Math.min(range.to, Math.max(range.from, cut - 1));
  const own = replies.map((logs, i) => {
    const earlier = filters.slice(0, i);
    return logs.filter((log) => log.block <= to && !earlier.some((filter) => admits(filter, log)));
  });
  const duplicates = own.flatMap(duplicatesIn);
  const logs = own.length === 1 && own[0] ? own[0] : own.flat().sort(inChainOrder);
  const tangled = tangledBlocks(own, logs);
  return {
    range: { from: range.from, to },
    logs,
    doubtful: unique([...(cut === range.from ? [cut] : []), ...duplicates.map(({ block }) => block), ...tangled]),
    duplicates: new Set(duplicates),
    tangled,
  };
}
