import { contains, type Range } from "../../model/ranges.js";
import type { Call } from "../rpc/endpoint.js";
import type { Line } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { hex } from "./blocks.js";
import type { Filter } from "./filters.js";
import { readLogList } from "./log-list.js";
import type { MinedLog } from "./mapping.js";

/** `time` is 0 until it is known. The indexes only order logs: providers repeat, overflow and disagree on them. */
export interface FetchedLog extends MinedLog {
  txIndex: number;
  index: number;
}

export interface RawLog {
  address?: unknown;
  topics?: unknown;
  data?: unknown;
  blockNumber?: unknown;
  blockHash?: unknown;
  blockTimestamp?: unknown;
  transactionHash?: unknown;
  transactionIndex?: unknown;
  logIndex?: unknown;
  removed?: unknown;
}

export const logsCall = (filter: Partial<Filter>, { from, to }: Range): Call => ({
  method: "eth_getLogs",
  params: [{ ...filter, fromBlock: hex(from), toBlock: hex(to) }],
  readList: readLogList,
});

/** The logs in an outcome, by block. Anything but a list of whole logs within `range` is a fault. */
export function logsOf(outcome: unknown, range: Range, { endpoint }: Line): FetchedLog[] {
  if (outcome instanceof Refusal) throw outcome;
  if (!Array.isArray(outcome)) throw endpoint.refusal("unknown", "it gave no list of logs");
  const logs: FetchedLog[] = [];
  let isOrdered = true;
  for (const raw of outcome as (RawLog | null)[]) {
    const { address, topics, data, blockHash, transactionHash: txHash } = raw ?? {};
    const block = Number(raw?.blockNumber ?? NaN);
    const isNamed = typeof address === "string" && typeof blockHash === "string" && typeof txHash === "string";
    if (!raw || !isNamed || typeof data !== "string" || !Array.isArray(topics) || !contains(range, block)) {
      throw endpoint.refusal("unknown", "it gave a log that is malformed or outside the range");
    }
    if (raw.removed === true) continue;
    const previous = logs[logs.length - 1];
    isOrdered &&= block >= (previous?.block ?? 0);
    // Equal strings are shared, since every object that is kept is one more for the garbage collector to move.
    logs.push({
      address: address === previous?.address ? previous.address : address.toLowerCase(),
      topics: topics as string[],
      data,
      block,
      blockHash: blockHash === previous?.blockHash ? previous.blockHash : blockHash,
      time: Number(raw.blockTimestamp) || 0,
      txHash,
      txIndex: Number(raw.transactionIndex) || 0,
      index: Number(raw.logIndex) || 0,
    });
  }
  return isOrdered ? logs : logs.sort(inChainOrder);
}

export const inChainOrder = (a: FetchedLog, b: FetchedLog): number =>
  a.block - b.block || a.txIndex - b.txIndex || a.index - b.index;

/** The logs of one reply that repeat an earlier one to the letter. */
export function duplicatesIn(logs: readonly FetchedLog[]): FetchedLog[] {
  const isRising = logs.every((log, i) => {
    const previous = logs[i - 1];
    return previous?.block !== log.block || previous.index < log.index;
  });
  if (isRising) return [];
  const seen = new Set<string>();
  return logs.filter(({ block, txHash, index, address, topics, data }) => {
    const { size } = seen;
    return seen.add([block, txHash, index, address, ...topics, data].join()).size === size;
  });
}
