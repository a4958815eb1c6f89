import { unique } from "../../model/collections.js";
import type { Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import type { Errand } from "../source.js";
import { type Header, headerCall, hex, lacks, markOf } from "./blocks.js";
import { type FetchedLog, logsOf } from "./logs.js";

interface Receipt {
  transactionHash?: string;
  logs?: unknown;
}

/** Every log of a block, from `eth_getBlockReceipts`. Undefined where the endpoint lacks that method. */
export async function blockLogs(pool: Pool, block: number, errand: Errand): Promise<FetchedLog[] | undefined> {
  return pool.run(errand, async (line) => {
    const [outcome] = await line.send([{ method: "eth_getBlockReceipts", params: [hex(block)] }]);
    if (outcome instanceof Refusal && (outcome.reason === "unsupported" || line.failures >= 4)) return undefined;
    if (!Array.isArray(outcome)) throw lacks(outcome, block, line);
    // Hedera lists some receipts twice.
    const receipts = new Map((outcome as Receipt[]).map((receipt) => [JSON.stringify(receipt), receipt]));
    return [...receipts.values()].flatMap(({ logs }) => logsOf(logs, { from: block, to: block }, line));
  });
}

/** The same, at a call for each transaction. */
export async function blockLogsByTransaction(pool: Pool, block: number, errand: Errand): Promise<FetchedLog[]> {
  const hashes = await pool.run(errand, async (line) => {
    const [header] = await line.send([headerCall(block)]);
    if (!markOf(header)) throw lacks(header, block, line);
    return unique((header as Header).transactions ?? []);
  });
  const calls = hashes.map((hash) => ({ method: "eth_getTransactionReceipt", params: [hash] }));
  const logs = await pool.callAll(calls, errand, (outcome, { line }) => {
    if (!outcome || outcome instanceof Refusal) return lacks(outcome, block, line);
    return logsOf((outcome as Receipt).logs, { from: block, to: block }, line);
  });
  return logs.flat();
}
