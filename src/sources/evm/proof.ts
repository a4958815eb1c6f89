import { slices } from "../../model/collections.js";
import type { Mark } from "../../model/stream.js";
import type { Call } from "../rpc/endpoint.js";
import type { Line } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { headerCall, lacks, markOf } from "./blocks.js";

export interface Proven {
  /** Undefined where the chain has no block at that height. */
  mark: Mark | undefined;
  outcomes: unknown[];
}

const UNBATCHED_ASKS = 3;

const lengthOf = (outcome: unknown) => (Array.isArray(outcome) ? outcome.length : -1);

/** Without batches nothing ties a reply to a node that had the block. The longest of several is the next best. */
async function longestReply(call: Call, line: Line): Promise<unknown> {
  const replies = await line.sendAll(Array<Call>(UNBATCHED_ASKS).fill(call));
  return replies.sort((a, b) => lengthOf(b) - lengthOf(a))[0];
}

/**
 * A lagging node answers for blocks that it lacks as if they were empty, and a load balancer picks a node
 * for each request. So a reply counts only if the same batch shows that its node had `block`.
 */
export async function askWithHeader(block: number, calls: readonly Call[], line: Line): Promise<Proven> {
  const { batchSize } = line.endpoint;
  // A height may have no block at all. Then the node's head is the proof.
  const proofs = [headerCall(block), ...(line.failures >= 3 && batchSize !== 2 ? [headerCall("latest")] : [])];
  const check = ([header, latest]: unknown[]) => {
    const mark = markOf(header);
    if (mark?.position === block) return mark;
    if (header instanceof Refusal && header.reason === "no-block") return undefined;
    if (header === null && (markOf(latest)?.position ?? -1) > block) return undefined;
    throw lacks(header, block, line);
  };

  if (batchSize === 1) {
    const mark = check(await line.sendAll(proofs));
    return { mark, outcomes: await Promise.all(calls.map((call) => longestReply(call, line))) };
  }
  const batches = await Promise.all(
    slices(calls, batchSize - proofs.length).map(async (some) => {
      const outcomes = await line.send([...proofs, ...some]);
      return { mark: check(outcomes.splice(0, proofs.length)), outcomes };
    }),
  );
  return { mark: batches[0]?.mark, outcomes: batches.flatMap(({ outcomes }) => outcomes) };
}
