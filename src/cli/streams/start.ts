import { InputError } from "../../model/fault.js";
import type { Sql } from "../../store/database.js";
import { streamStatuses } from "../../store/status.js";

/** More than any chain makes in the two minutes that a follower's head may be old. */
export const isFarAhead = (block: number, head: number): boolean => block > head + 10_000;

/** A mistyped block, or another chain's, would leave a follower waiting with no lag and no alert. */
export async function checkStart(sql: Sql, chain: string, block: number): Promise<void> {
  const heads = (await streamStatuses(sql))
    .filter((stream) => stream.chain === chain && stream.unit === "block" && stream.state === "following")
    .flatMap(({ head }) => head ?? []);
  const head = Math.max(...heads);
  if (heads.length > 0 && isFarAhead(block, head))
    throw new InputError(`${chain} is only at block ${head}. Check --from-block, or give a time with --from.`);
}
