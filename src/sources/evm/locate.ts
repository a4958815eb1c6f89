import type { Chain } from "../../model/chains.js";
import { Meter } from "../meter.js";
import { Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { vetEndpoint } from "./blocks.js";

/** The block of a transaction. Undefined where the chain has none with that hash, or the node has forgotten it. */
export async function blockOfTransaction(chain: Chain, endpoints: readonly string[], hash: string) {
  const pool = new Pool(chain, endpoints, new Meter(), (line) => vetEndpoint(chain, line));
  const [block] = await pool.callAll([{ method: "eth_getTransactionReceipt", params: [hash] }], {}, (outcome) =>
    outcome instanceof Refusal ? outcome : (outcome as { blockNumber?: string | null } | null)?.blockNumber,
  );
  return block ? Number(block) : undefined;
}
