import type { Found } from "../../kit/watches.js";
import { contains, type Range, spellRange } from "../../model/ranges.js";
import type { Findings, Mark } from "../../model/stream.js";
import { keep, noFindings, quarantine } from "../findings.js";
import { changed } from "./blocks.js";

/** Turns what was found without logs into transfers, with their blocks' exact times. */
export async function placeFound(
  found: readonly Found[],
  { range, origin, mark }: { range: Range; origin: number; mark: (block: number) => Promise<Mark | undefined> },
): Promise<Findings> {
  const stray = found.find(({ block, txHash }) => !Number.isInteger(block) || !contains(range, block) || !txHash);
  if (stray) throw new Error(`the adapter returned a transfer with no txHash, or not in blocks ${spellRange(range)}`);
  const marks = await Promise.all(found.map(({ block }) => mark(block)));
  const findings = noFindings();
  const counts = new Map<string, number>();
  found.forEach((item, i) => {
    const { block: position, txHash, isDeposit } = item;
    const { hash: blockHash, time } = marks[i] ?? {};
    if (time === undefined) throw changed(position);
    const ordinal = counts.get(txHash) ?? 0;
    counts.set(txHash, ordinal + 1);
    const place = { position, blockHash, time, txHash, origin, ordinal };
    try {
      keep(findings, item, isDeposit, place);
    } catch (error) {
      quarantine(findings, error, item, place);
    }
  });
  return findings;
}
