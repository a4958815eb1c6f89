// Takes a relayer's blocks: all of a push, or none of it.
import { setImmediate as breathe } from "node:timers/promises";
import { InputError } from "../../model/fault.js";
import { DAY } from "../../model/time.js";
import type { Settings } from "../../runtime/settings.js";
import { dropFrom, forgetOld, keepBlock, keptEnd, keptHeaders, markFinal, withChain } from "../../store/bitcoin.js";
import type { Database } from "../../store/database.js";
import { BadBlock, checkDescent, type Header, headerOf, PERIOD, workOf } from "./headers.js";
import { type Network, NETWORKS } from "./networks.js";
import { type Block, bytesOfHex, checkedBlock } from "./wire.js";

export interface Pushed {
  height: number;
  rawBlockHex: string;
}

/** Blocks that are sound, but have no place in the chain that is kept. */
export class Misfit extends Error {
  override name = "Misfit";
}

type Kept = Header & { wasFinal: boolean };
type Run = [Block, ...Block[]];

async function runOf(network: Network, pushed: readonly Pushed[]): Promise<Run> {
  const blocks: Block[] = [];
  for (const { height, rawBlockHex } of pushed.toSorted((a, b) => a.height - b.height)) {
    const below = blocks.at(-1)?.height ?? height - 1;
    if (height !== below + 1) throw new InputError(`Block ${height} follows block ${below}. Push an unbroken run.`);
    const raw = bytesOfHex(rawBlockHex);
    if (!raw) throw new BadBlock(height, "is not hex");
    const block = await checkedBlock(network, raw, height);
    checkDescent(network, blocks.slice(-1), block);
    blocks.push(block);
    await breathe();
  }
  return blocks as Run;
}

/** The kept blocks that a run replaces. `kept` holds those from a period below the run on. */
function replacedBy(network: Network, run: Run, kept: readonly Kept[]): Kept[] {
  const [first] = run;
  const ancestors: Header[] = kept.filter(({ height }) => height < first.height);
  const parent = ancestors.at(-1);
  if (parent && parent.hash !== first.parent) {
    throw new Misfit(`Block ${first.height} is not a child of the kept block ${parent.height}. Push from the fork on.`);
  }
  for (const block of run) {
    checkDescent(network, ancestors, block);
    ancestors.push(block);
  }

  const ownAt = (height: number) => run[height - first.height];
  const rival = kept.find(({ height, hash }) => (ownAt(height)?.hash ?? hash) !== hash);
  if (!rival) {
    const child = kept.find(({ height }) => height === first.height + run.length);
    if (!child || child.parent === run.at(-1)?.hash) return [];
    throw new Misfit(`Block ${child.height - 1} is not the parent of the kept block ${child.height}.`);
  }
  const replaced = kept.filter(({ height }) => height >= rival.height);
  const fork = run.slice(rival.height - first.height);
  // The oldest kept block has no parent to hold its rival's target to.
  const isCheap = rival === kept[0] && workOf(fork.slice(0, 1)) < workOf([rival]);
  if ((rival.wasFinal || isCheap) && workOf(fork) < workOf(replaced)) {
    throw new Misfit(
      `This fork has less work than the blocks from ${rival.height} on, which it would replace. Push it whole.`,
    );
  }
  return replaced;
}

export async function acceptBlocks(database: Database, settings: Settings, pushed: readonly Pushed[]) {
  const network = NETWORKS[settings.BITCOIN_NETWORK];
  const { name } = network;
  const run = await runOf(network, pushed);
  const [from, to] = [run[0].height, run[0].height + run.length - 1];
  return withChain(database, async (sql) => {
    const [first, last] = [await keptEnd(sql, name, "first"), await keptEnd(sql, name, "last")];
    if (first && last && (from > last.height + 1 || to < first.height - 1)) {
      throw new Misfit(`The kept blocks are ${first.height}-${last.height}, and these leave a gap. Push it first.`);
    }
    const rows = await keptHeaders(sql, name, { from: from - PERIOD, to: last?.height ?? 0 });
    const kept = rows.map(({ header, height, wasFinal }) => ({ ...headerOf(header, height), wasFinal }));
    const replaced = replacedBy(network, run, kept);

    if (replaced[0]) await dropFrom(sql, name, replaced[0].height);
    for (const { height, time, bytes, transactions, raw } of run) {
      const txHashes = Buffer.concat(transactions.map(({ hash }) => hash));
      await keepBlock(sql, name, { height, time, header: bytes, txHashes, raw });
    }
    const height = replaced[0] ? to : Math.max(to, last?.height ?? 0);
    await markFinal(sql, name, height - settings.BITCOIN_CONFIRMATIONS + 1);
    await forgetOld(sql, settings.BITCOIN_KEEP_DAYS * DAY);
    return { height, replaced: replaced.length };
  });
}
