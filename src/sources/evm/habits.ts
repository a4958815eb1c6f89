import { setTimeout as sleep } from "node:timers/promises";
import { contains, type Range } from "../../model/ranges.js";
import { Limit } from "../rpc/limit.js";
import type { Line } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { type Header, headerCall, lacks, markOf } from "./blocks.js";
import { type FetchedLog, logsCall } from "./logs.js";
import { askWithHeader } from "./proof.js";

const SAMPLE_OFFSETS = [0, 1, 2, 4, 16, 64];
const PROOFS = 3;
const GRACE_MS = 1000;
/** This far past a block whose logs are gone, a sample that shows nothing either way is not trusted. */
const SUSPECT_BLOCKS = 10_000;

/** Chains that keep no blooms fill them with zeros or with ones. */
function showsLogs(outcome: unknown): boolean {
  const { logsBloom = "0x", transactions = [] } = (outcome ?? {}) as Partial<Header>;
  return transactions.length > 0 && /[1-9a-e]/i.test(logsBloom);
}

/** Whether, going by the blocks before the last log, several more should have had logs after it. */
function stopsShort(logs: readonly FetchedLog[], { from, to }: Range): boolean {
  const last = logs.at(-1)?.block ?? to;
  if (last === to) return false;
  const busy = new Set(logs.map(({ block }) => block)).size;
  return busy >= 8 && (busy * (to - last)) / (last - from + 1) > 3;
}

/** What has been learned of how one endpoint answers `eth_getLogs`. */
export class Habits {
  /** Blocks in a call. */
  readonly range = new Limit();
  /** Addresses, or topics in one position, in a call. */
  readonly terms = new Limit(1000);
  #largestReply = 0;
  #shortReply = 0;
  #hasLogsFrom = Infinity;
  #lacksLogsAt = -Infinity;

  /** Whether a reply may have been cut off without a word. Only one smaller than an earlier reply cannot be. */
  mayBeCapped(logs: readonly FetchedLog[], range: Range): boolean {
    const [{ length }, first, last] = [logs, logs[0]?.block, logs.at(-1)?.block];
    if (first === undefined || last === undefined) return false;
    const isLargest = length >= this.#largestReply;
    this.#saw(length, first);
    // Unless the cap was lowered since: then the count is round or recurs, or the logs stop short of the range.
    if (stopsShort(logs, range)) this.#shortReply = length;
    return isLargest || length % 100 === 0 || length === this.#shortReply;
  }

  /** Pruned nodes keep their headers and may call old ranges empty, so hold their logs against a few blooms. */
  async checkHistory(range: Range, finalized: number, line: Line): Promise<void> {
    const isSuspect = () => range.from <= this.#lacksLogsAt + SUSPECT_BLOCKS;
    if (range.from >= this.#hasLogsFrom || (range.from > finalized && !isSuspect())) return;
    const sample = SAMPLE_OFFSETS.map((offset) => range.from + offset).filter((block) => contains(range, block));
    const headers = await line.sendAll(sample.map(headerCall));
    if (!headers.some(markOf) && line.failures < 3) throw lacks(headers[0], range.from, line);
    const busy = sample.filter((_, i) => showsLogs(headers[i])).slice(0, PROOFS);
    for (const block of busy) {
      const { outcomes } = await askWithHeader(block, [logsCall({}, { from: block, to: block })], line);
      const [logs] = outcomes;
      if (logs instanceof Refusal && ["pruned", "rate", "behind"].includes(logs.reason)) throw logs;
      if (Array.isArray(logs) && logs.length === 0) continue;
      // It has the logs, or it wants an address in every filter and cannot be checked.
      this.#saw(Array.isArray(logs) ? logs.length : 0, range.from);
      return;
    }
    // A chunk that is reading older blocks may be about to show that this is a hole, and no pruning.
    if (busy.length > 0 && !isSuspect()) await sleep(GRACE_MS);
    if (range.from >= this.#hasLogsFrom) return;
    this.#lacksLogsAt = Math.max(this.#lacksLogsAt, ...busy);
    if (isSuspect()) {
      throw line.endpoint.refusal(
        "pruned",
        `it has no logs for block ${this.#lacksLogsAt}, though the header shows some`,
      );
    }
  }

  #saw(count: number, block: number): void {
    this.#largestReply = Math.max(this.#largestReply, count);
    this.#hasLogsFrom = Math.min(this.#hasLogsFrom, block);
  }
}
