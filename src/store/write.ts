import { unique } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import type { TimedRange } from "../model/imports.js";
import { spanOf } from "../model/ranges.js";
import { type Reading, spellStream } from "../model/stream.js";
import { dayOf } from "../model/time.js";
import { awaitPrices, type AwaitedPrice } from "./awaited-prices.js";
import { copyRows, encodeRows, type Row } from "./copy.js";
import type { Database, Sql } from "./database.js";
import { announceAdded } from "./delivery/announce.js";
import { replaceImported } from "./imported-rows.js";
import { ensureMonths } from "./partitions.js";
import { quarantine } from "./quarantine.js";
import { cover, loadStream, type Stream } from "./streams.js";
import { checkTokens, type Token } from "./tokens.js";
import { addToTotals, type Delta, deltasOf, recompute } from "./totals.js";
import { hideRows } from "./withheld-rows.js";

/** A reading, priced and ready to commit. */
export interface Write {
  /** The stream as it was before the reading was fetched. */
  stream: Stream;
  reading: Reading;
  /** What was final before the reading was fetched. */
  finalized: number;
  /** One for each of the reading's transfers. */
  rows: readonly Row[];
  awaited: readonly AwaitedPrice[];
  /** The tokens as they were when the rows were priced. */
  tokens?: readonly Token[];
  /** A repair reads settled ranges again, and runs while the stream is paused. */
  isRepair: boolean;
  /** A refresh reads a covered range again before it is final. */
  isRefresh?: boolean;
  /** The reading's range with its times, where imported rows are placed by theirs. */
  timed?: TimedRange;
}

export interface Written {
  stream: Stream;
  added: number;
  removed: number;
}

export function refusal(stream: Stream, { isRepair }: Write): Fault {
  if (stream.isPaused && !isRepair) return new Fault("paused", `${spellStream(stream)} is paused`);
  return new Fault("outdated", `${spellStream(stream)} changed while it was being read`);
}

/**
 * All that must follow a copy of `rows`: totals, awaited prices, withholding and events. `stream` is as its lock
 * gave it, and `known` are the rows that their blocks had before.
 */
export async function admit(
  sql: Sql,
  stream: Stream,
  { rows, awaited, tokens = [] }: Pick<Write, "rows" | "awaited" | "tokens">,
  { deltas = deltasOf(rows), known }: { deltas?: Delta[]; known?: readonly { id: string }[] } = {},
): Promise<void> {
  if (rows.length === 0) return;
  const counting = () =>
    Promise.all([checkTokens(sql, tokens), addToTotals(sql, stream.id, deltas), awaitPrices(sql, stream.id, awaited)]);
  if (stream.isWithholding) {
    await counting();
    await hideRows(sql, stream, spanOf(rows.map(({ transfer }) => transfer.time)));
    await announceAdded(sql, stream, rows, known);
  } else await Promise.all([counting(), announceAdded(sql, stream, rows, known)]);
}

/**
 * Writes a range that has never been read. The rows are copied before the stream is locked, so that
 * chunks copy side by side. If another writer took any of the range meanwhile, all is rolled back.
 */
export async function append(database: Database, write: Write): Promise<Written> {
  const { stream, reading, finalized, rows } = write;
  const claim = async (sql: Sql) => {
    const claimed = await cover(
      sql,
      stream,
      { ...reading, finalized },
      { ifUntouched: true, evenIfPaused: write.isRepair },
    );
    if (!claimed) throw refusal(await loadStream(sql, stream), write);
    return claimed;
  };
  const isEmpty = rows.length === 0 && reading.quarantined.length === 0;
  if (isEmpty && !stream.imports) return { stream: await claim(database), added: 0, removed: 0 };

  const deltas = deltasOf(rows);
  const body = encodeRows(stream.id, rows, finalized);
  await ensureMonths(database, unique(deltas.map(({ hour }) => dayOf(hour))));
  return database.begin(async (sql) => {
    if (rows.length > 0) await copyRows(sql, body);
    const replaced = await replaceImported(sql, await claim(sql), write);
    await Promise.all([
      admit(sql, replaced.stream, write, { deltas }),
      quarantine(sql, stream.id, reading.quarantined),
    ]);
    await recompute(sql, stream.id, replaced.hours);
    return { stream: replaced.stream, added: rows.length, removed: 0 };
  });
}
