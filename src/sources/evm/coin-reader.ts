import type { TransactionWatch } from "../../kit/watches.js";
import type { Tip } from "../../model/stream.js";
import { joined } from "../findings.js";
import type { Reader, Source } from "../source.js";
import { changed } from "./blocks.js";
import { type Explorer, originOfCoins } from "./explorer.js";

/** The chain with its tip held back to the explorer's, which moves in steps. */
function heldBack(source: Source, explorer: Explorer): Source {
  let chainTip: Tip | undefined;
  let step: { block: number; tip: Tip } | undefined;
  return {
    async tip(previous) {
      const { head, finalized } = (chainTip = await source.tip(previous && chainTip));
      const block = await explorer.head();
      if (step?.block === block) return step.tip;
      const mark = block < head.position ? await source.mark(block, { urgent: true }) : head;
      if (!mark) throw changed(block);
      step = { block, tip: { head: mark, finalized: Math.min(finalized, mark.position) } };
      return step.tip;
    },
    poll: () => source.poll(),
    mark: (position, errand) => source.mark(position, errand),
    open: (bridge, chain) => source.open(bridge, chain),
    describe: (token) => source.describe(token),
  };
}

/** Adds the transfers of the chain's coin to what `reader` finds, if there is an explorer to list them. */
export function withCoins(
  reader: Reader,
  watches: readonly TransactionWatch[],
  { source, explorer }: { source: Source; explorer: Explorer | undefined },
): Reader {
  // Their origins stay without an explorer, or a re-read would drop the rows that one found.
  const origins = new Set([...reader.origins, ...watches.map(originOfCoins)]);
  if (watches.length === 0 || !explorer) return { ...reader, origins };
  return {
    origins,
    source: heldBack(source, explorer),
    // It is never at the head that the others share.
    follow: () => () => undefined,
    async read({ from, to }, errand) {
      const reading = await reader.read({ from, to: Math.min(to, await explorer.reach(from)) }, errand);
      const startedAt = performance.now();
      const coins = await explorer.read(watches, from, reading.range.to, errand.signal);
      return { ...reading, ...joined(reading, coins), overheadMs: performance.now() - startedAt };
    },
  };
}
