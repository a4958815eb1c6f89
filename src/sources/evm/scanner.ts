import { unique } from "../../model/collections.js";
import type { Range } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import { drain } from "../../runtime/async.js";
import type { Pool } from "../rpc/pool.js";
import type { Errand } from "../source.js";
import { changed, fetchMarks } from "./blocks.js";
import type { FetchedLog } from "./logs.js";
import type { Page, Pages, Query } from "./pages.js";

/** Every log that the filters admit in a range. The wanted ones have their blocks' exact times. */
export interface Scan {
  range: Range;
  logs: FetchedLog[];
  last: Mark | undefined;
}

const LANES = 16;
const ENOUGH_LOGS = 20_000;
const ENOUGH_MS = 5000;
/** Before the first EVM block. */
const EARLIEST_TIME = 1_400_000_000;

/** Whether the times that came with a page's logs are present, in order and true to its header. */
function hasSaneTimes({ logs, asked }: Page): boolean {
  if (!asked) return false;
  let previous = EARLIEST_TIME;
  return logs.every(({ block, time }) => {
    const isSane = time >= previous && (block === asked.position ? time === asked.time : time <= asked.time);
    previous = time;
    return isSane;
  });
}

/** Reads a range in as many pages as its endpoint needs, several at a time. */
export class Scanner {
  constructor(
    private readonly pool: Pool,
    private readonly pages: Pages,
  ) {}

  /** Stops early, with the start of the range, once it has taken enough time or memory. */
  async scan(query: Query, range: Range, errand: Errand): Promise<Scan> {
    const deadline = performance.now() + ENOUGH_MS;
    const todo = [range];
    const done = new Map<number, Page>();
    let count = 0;
    let failure: { error: unknown } | undefined;
    const hasWork = () => {
      const hasEnough = count >= ENOUGH_LOGS || performance.now() > deadline;
      return todo.length > 0 && !failure && !(hasEnough && done.has(range.from));
    };
    const leave = (from: number, to: number) => {
      if (from <= to) todo.push({ from, to });
      todo.sort((a, b) => a.from - b.from);
    };
    await drain(LANES, hasWork, async () => {
      const next = todo.shift() as Range;
      const part = { from: next.from, to: Math.min(next.to, next.from + this.pages.width(query) - 1) };
      leave(part.to + 1, next.to);
      try {
        const page = await this.pages.first(query, part, errand);
        done.set(part.from, page);
        count += page.logs.length;
        leave(page.range.to + 1, part.to);
      } catch (error) {
        failure ??= { error };
      }
    });

    const whole: Page[] = [];
    for (let page = done.get(range.from); page; page = done.get(page.range.to + 1)) whole.push(page);
    const end = whole.at(-1);
    // What was read before a failure is kept. The next scan meets the failure at its start.
    if (!end) throw failure?.error;
    await this.#date(whole, query, errand);
    return {
      range: { from: range.from, to: end.range.to },
      logs: ([] as FetchedLog[]).concat(...whole.map(({ logs }) => logs)),
      last: whole.findLast((page) => page.asked?.position === page.range.to)?.asked,
    };
  }

  /** Gives each wanted log its block's time, from headers where it came with none that is sane. */
  async #date(pages: readonly Page[], query: Query, errand: Errand): Promise<void> {
    const known = new Map(pages.flatMap(({ asked }) => (asked ? [[asked.position, asked] as const] : [])));
    const undated = pages
      .filter((page) => !hasSaneTimes(page))
      .flatMap(({ logs }) => logs.filter((log) => query.wants(log)));
    const blocks = unique(undated.map(({ block }) => block)).filter((block) => !known.has(block));
    for (const mark of await fetchMarks(this.pool, blocks, errand)) if (mark) known.set(mark.position, mark);

    for (const { logs, asked } of pages) {
      const last = logs.at(-1);
      if (last && last.block === asked?.position && last.blockHash !== asked.hash) throw changed(last.block);
    }
    for (const log of undated) {
      const mark = known.get(log.block);
      if (mark?.hash !== log.blockHash) throw changed(log.block);
      log.time = mark.time;
    }
  }
}
