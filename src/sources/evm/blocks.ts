import type { Chain } from "../../model/chains.js";
import { Fault } from "../../model/fault.js";
import type { Mark } from "../../model/stream.js";
import type { Call } from "../rpc/endpoint.js";
import type { Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import type { Errand } from "../source.js";

export interface Header {
  number: string;
  hash: string;
  timestamp: string;
  logsBloom?: string;
  transactions?: string[];
}

export const hex = (number: number): string => `0x${number.toString(16)}`;

export const headerCall = (block: number | "latest" | "finalized"): Call => ({
  method: "eth_getBlockByNumber",
  params: [typeof block === "number" ? hex(block) : block, false],
});

/** Undefined unless the outcome is a whole header. */
export function markOf(outcome: unknown): Mark | undefined {
  const { number, hash, timestamp } = (outcome ?? {}) as Partial<Header>;
  const [position, time] = [Number(number ?? NaN), Number(timestamp ?? NaN)];
  const isWhole = Number.isSafeInteger(position) && Number.isSafeInteger(time) && /^0x[\da-f]{64}$/i.test(hash ?? "");
  return hash && isWhole ? { position, hash, time } : undefined;
}

/** Why an outcome is not the block that was asked for. */
export const lacks = (outcome: unknown, block: number | string, { endpoint }: Line): Refusal =>
  outcome instanceof Refusal ? outcome : endpoint.refusal("behind", `it does not have block ${block}`);

export const changed = (block: number): Fault =>
  new Fault("outdated", `block ${block} changed while it was being read`);

/** Undefined for a height that the chain says it skipped, as Filecoin does. */
export function fetchMarks(pool: Pool, blocks: readonly number[], errand: Errand): Promise<(Mark | undefined)[]> {
  return pool.callAll(blocks.map(headerCall), errand, (outcome, { line, place }) => {
    if (outcome instanceof Refusal && outcome.reason === "no-block") return undefined;
    const mark = markOf(outcome);
    return mark && mark.position === blocks[place] ? mark : lacks(outcome, blocks[place] ?? "", line);
  });
}

const CHAIN_ID: Call = { method: "eth_chainId", params: [] };
const BATCH_TRIES = 4;

/** Checks that an endpoint serves this chain, and finds out whether it takes batches at all. */
export async function vetEndpoint(chain: Chain, line: Line): Promise<void> {
  const { endpoint } = line;
  const isUnexplained = (error: unknown) =>
    error instanceof Refusal && ["unknown", "unsupported", "batch"].includes(error.reason);
  for (let tries = 1; ; tries++) {
    const paired = await line.send([CHAIN_ID, CHAIN_ID]).catch((error: unknown) => [error]);
    const failure = paired.find((outcome) => outcome instanceof Error);
    if (failure && !isUnexplained(failure)) throw failure;
    const [id] = failure ? await line.send([CHAIN_ID]) : paired;
    if (id instanceof Refusal) throw id;
    if (!(Number(id) > 0)) throw endpoint.refusal("unknown", "it gave no chain id");
    if (Number(id) !== chain.chainId) {
      throw endpoint.refusal(
        "key",
        `it serves chain id ${Number(id)}, and ${chain.key} is ${chain.chainId ?? "unknown"}`,
      );
    }
    if (failure && tries === BATCH_TRIES) endpoint.batch.refused(2, 1);
    if (!failure || endpoint.batch.value === 1) return;
  }
}
