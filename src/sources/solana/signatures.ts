import { z } from "zod";
import { Fault } from "../../model/fault.js";
import { contains, type Range } from "../../model/ranges.js";
import { checkHeld } from "../final-source.js";
import { accepted, askFor, checked } from "../rpc/checked.js";
import type { Line, Pool } from "../rpc/pool.js";
import { count } from "../shapes.js";
import type { Errand } from "../source.js";

export const FINALIZED = { commitment: "finalized" };

/** A follower mostly needs only the newest few. */
const FIRST_PAGE = 50;
const PAGE = 1000;
/** From this near the head, paging down is cheaper than finding a place to start. */
const NEAR_SLOTS = 300;

const page = z.array(z.object({ signature: z.string(), slot: count, err: z.unknown() }));
export type Listed = z.infer<typeof page>[number];

const statuses = z.object({ value: z.array(z.unknown()) });

/** A signature from just after `slot`. Any transaction's will do as a cursor, whatever addresses it names. */
async function signatureAfter(slot: number, line: Line): Promise<string | undefined> {
  const slots = await askFor(line, { method: "getBlocksWithLimit", params: [slot + 1, 8, FINALIZED] }, z.array(count));
  const options = { ...FINALIZED, transactionDetails: "signatures", rewards: false, maxSupportedTransactionVersion: 1 };
  for (const later of slots) {
    const call = { method: "getBlock", params: [later, options] };
    const [signature] = (await askFor(line, call, z.object({ signatures: z.array(z.string()) }))).signatures;
    if (signature) return signature;
  }
  return undefined;
}

/**
 * An empty page means that the address has nothing older, or that the node has pruned the rest, or, before Agave 3,
 * that it does not know the cursor. So it counts only with proof against the last two, asked for in the same batch.
 */
async function pageBefore(address: string, before: string | undefined, limit: number, range: Range, line: Line) {
  const call = {
    method: "getSignaturesForAddress",
    params: [address, { ...FINALIZED, before, limit, minContextSlot: range.to }],
  };
  const listed = await askFor(line, call, page);
  if (listed.length > 0) return listed;
  const [again, oldest, known] = await line.sendAll([
    call,
    { method: "getFirstAvailableBlock", params: [] },
    ...(before ? [{ method: "getSignatureStatuses", params: [[before], { searchTransactionHistory: true }] }] : []),
  ]);
  checkHeld(range, { from: accepted(checked(oldest, count, line)), to: range.to }, line);
  if (before && !accepted(checked(known, statuses, line)).value[0]) {
    throw line.endpoint.refusal("behind", `it does not have transaction ${before}`);
  }
  return accepted(checked(again, page, line));
}

/** The successful transactions that name an address, oldest first. Nodes list them newest first only. */
export async function listSignatures(
  pool: Pool,
  address: string,
  { range, head }: { range: Range; head: number },
  errand: Errand,
): Promise<Listed[]> {
  const isNear = head - range.to < NEAR_SLOTS;
  let before = isNear ? undefined : await pool.run(errand, (line) => signatureAfter(range.to, line));
  const found = new Map<string, Listed>();
  for (let limit = isNear ? FIRST_PAGE : PAGE; ; limit = PAGE) {
    const listed = await pool.run(errand, (line) => pageBefore(address, before, limit, range, line));
    for (const entry of listed) if (!entry.err && contains(range, entry.slot)) found.set(entry.signature, entry);
    const oldest = listed.at(-1);
    if (!oldest || oldest.slot < range.from) return [...found.values()].reverse();
    if (oldest.signature === before) throw new Fault("unavailable", "an endpoint ignores the cursor for signatures");
    before = oldest.signature;
  }
}
