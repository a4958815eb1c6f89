import pLimit from "p-limit";
import { ensure, groupBy, unique } from "../../model/collections.js";
import { NO_POSITION } from "../../model/imports.js";
import { gaps, type Range, sizeOf, spanOf, union } from "../../model/ranges.js";
import { spellStream, type StreamKey } from "../../model/stream.js";
import { MINUTE, type Window } from "../../model/time.js";
import type { Transfer } from "../../model/transfer.js";
import { explain } from "../../runtime/secrets.js";
import { streamsAwaitingPrices } from "../../store/awaited-prices.js";
import type {
  OldDatabase,
  OldHour,
  OldRecord,
  OldScope,
  OldTable,
  OldTransaction,
} from "../../store/bridges-server.js";
import {
  addTimed,
  bindSource,
  compactIds,
  expectImports,
  hoursWithRows,
  newIds,
  recordIds,
  writeImported,
} from "../../store/imports.js";
import { loadStream, loadStreamBy } from "../../store/streams.js";
import { priceAwaited, priceTransfers, withFreshTokens } from "../pricing.js";
import type { Services } from "../services.js";
import { timeRange } from "../timing.js";
import { type Destination, Destinations } from "./destinations.js";
import { needsDecimals, type Remark, sumsIn, tokenOf, transferIn } from "./mapping.js";
import { Tally } from "./tally.js";

/** Two pages are in memory at once: one is read while the other is written. */
const PAGE_SIZE = 25_000;
const WRITERS = 3;
/** Waiting for prices keeps the import at the price service's pace, and spares each row a second write. */
const PRICE_WAIT_MS = 2 * MINUTE * 1000;

export interface ImportOrder {
  /** Undefined for all, also those that are unknown here. */
  selects?: (stream: StreamKey) => boolean;
  window?: Window;
  pageSize?: number;
  /** Told, after each page, what share of the table is done. */
  report?: (table: OldTable, share: number, tally: Tally) => void;
}

/** An old record, with what it becomes. */
interface Mapped {
  id: number;
  transfers: Transfer[];
  remarks: string[];
}

/** How one of the old tables is read. */
interface Kind<R extends OldRecord> {
  table: OldTable;
  tally: Tally;
  fetch(ids: readonly number[]): Promise<R[]>;
  /** Looks up what one stream's records need, and returns their mapping. */
  mapper(destination: Destination, records: R[]): Promise<(record: R, remark: Remark) => Transfer[] | string>;
}

/** History is full of chains that have shut down, and every page would wait for each of them to fail again. */
function describeOnce({ sources }: Services): void {
  const { describe } = sources;
  const answers = new Map<string, ReturnType<typeof describe>>();
  const once: typeof describe = (chain, token) => ensure(answers, `${chain} ${token}`, () => describe(chain, token));
  Object.assign(sources, { describe: once });
}

/** One run of `import`, with services of its own. */
export class Importer {
  readonly transactions = new Tally();
  readonly hours = new Tally();
  /** What a later run may get past. */
  readonly failures: string[] = [];
  readonly #inTurn = pLimit(WRITERS);
  readonly #streamIds = new Map<Destination, Promise<number>>();
  readonly #timings = new Map<Destination, Promise<string | undefined>>();

  private constructor(
    private readonly services: Services,
    private readonly old: OldDatabase,
    private readonly order: ImportOrder,
    private readonly destinations: Destinations,
    private readonly scope: OldScope,
  ) {}

  static async open(services: Services, old: OldDatabase, order: ImportOrder = {}): Promise<Importer> {
    const configs = await old.configs();
    const destinations = new Destinations(services.registry, configs);
    const { selects, window } = order;
    const ids = configs.map(({ id }) => id);
    await bindSource(services.sql, ids);
    describeOnce(services);
    const isSelected = (id: string) => {
      const destination = destinations.of(id);
      return typeof destination !== "string" && selects?.(destination);
    };
    return new Importer(services, old, order, destinations, { configIds: selects && ids.filter(isSelected), window });
  }

  /** Transactions come first, since an hour's sum is only for where there are none. */
  async run(): Promise<void> {
    await this.#copy<OldTransaction>({
      table: "transactions",
      tally: this.transactions,
      fetch: (ids) => this.old.transactions(ids),
      mapper: (destination, rows) => this.#transactionMapper(destination, rows),
    });
    await this.#copy<OldHour>({
      table: "hourly_aggregated",
      tally: this.hours,
      fetch: (ids) => this.old.hours(ids),
      mapper: (destination, hours) => this.#hourMapper(destination, hours),
    });
    await this.#priceTheRest();
  }

  async #transactionMapper(destination: Destination, rows: OldTransaction[]) {
    const { tokens } = this.services;
    const addresses = rows.filter((row) => needsDecimals(row, destination)).map((row) => tokenOf(row, destination));
    const decimals = new Map<string, number | undefined>();
    const describe = async (address: string) => {
      const token = (await tokens.of(destination.chain, [address])).get(address);
      decimals.set(address, token && (await tokens.details(token)).decimals);
    };
    await Promise.allSettled(unique(addresses).map(describe));
    return (row: OldTransaction, remark: Remark) => {
      const scale = needsDecimals(row, destination) ? decimals.get(tokenOf(row, destination)) : 0;
      const transfer = transferIn(row, destination, scale, remark);
      return typeof transfer === "string" ? transfer : [transfer];
    };
  }

  /** Our own rows are asked first: the old database has no index that finds one bridge's hour quickly. */
  async #hourMapper(destination: Destination, hours: OldHour[]) {
    const times = hours.map(({ time }) => time).filter(Number.isFinite);
    const withRows = await hoursWithRows(this.services.bulkSql, await this.#streamId(destination), times, "imported");
    const bare = hours.filter(({ time }) => !withRows.has(time)).map(({ id }) => id);
    const withTransactions = bare.length > 0 ? await this.old.hoursWithTransactions(bare) : new Set();
    return (hour: OldHour, remark: Remark) =>
      withRows.has(hour.time) || withTransactions.has(hour.id) ? [] : sumsIn(hour, destination, remark);
  }

  /** Every id is held against the record of earlier runs, because a row may commit long after a higher id. */
  async #copy<R extends OldRecord & { chain?: string | null }>(kind: Kind<R>): Promise<void> {
    const { table, tally } = kind;
    const bounds = await this.old.idBounds(table);
    if (!bounds) return;
    const pageFrom = async (from: number) => {
      const ids = await this.old.ids(table, { from, to: bounds.to }, this.scope, this.order.pageSize ?? PAGE_SIZE);
      if (ids.length === 0) return undefined;
      const fresh = await newIds(this.services.sql, table, ids);
      tally.earlier += ids.length - fresh.length;
      return { range: spanOf(ids), records: fresh.length > 0 ? await kind.fetch(fresh) : [] };
    };
    const write = async ({ range, records }: { range: Range; records: R[] }) => {
      const groups = groupBy(records, ({ bridgeId, chain }) => this.destinations.of(bridgeId, chain));
      // All streams ask for their prices at once, so that they share requests.
      await Promise.all([...groups].map(([destination, own]) => this.#copyStream(kind, destination, own)));
      if (records.length > 0) await compactIds(this.services.sql, table, range);
      this.order.report?.(table, sizeOf({ from: bounds.from, to: range.to }) / sizeOf(bounds), tally);
    };
    for (let page = await pageFrom(bounds.from); page;) {
      [page] = await Promise.all([pageFrom(page.range.to + 1), write(page)]);
    }
  }

  async #copyStream<R extends OldRecord>(kind: Kind<R>, destination: Destination | string, records: R[]) {
    const { tally } = kind;
    if (typeof destination === "string") {
      for (const { id } of records) tally.leftOut.add(destination, id);
      return;
    }
    const map = await kind.mapper(destination, records);
    let mapped: Mapped[] = [];
    for (const record of records) {
      const remarks = destination.isRead
        ? []
        : [`no backfill will replace it: ${spellStream(destination)} is not read`];
      const transfers = map(record, (text) => remarks.push(text));
      if (typeof transfers === "string") tally.leftOut.add(transfers, record.id);
      else mapped.push({ id: record.id, transfers, remarks });
    }

    const isByTime = ({ transfers }: Mapped) => transfers[0]?.position === NO_POSITION;
    const obstacle = destination.unit === "block" && mapped.some(isByTime) && (await this.#time(destination));
    if (obstacle) {
      for (const { id } of mapped.filter(isByTime)) tally.leftOut.add(obstacle, id);
      mapped = mapped.filter((each) => !isByTime(each));
    }

    const written = new Set(await this.#write(kind.table, destination, mapped));
    for (const { id, transfers, remarks } of mapped) {
      const isImported = transfers.some((transfer) => written.has(transfer));
      tally[isImported ? "imported" : "notNeeded"]++;
      if (isImported) for (const remark of remarks) tally.remarks.add(remark, id);
    }
  }

  async #write(table: OldTable, destination: Destination, mapped: readonly Mapped[]): Promise<Transfer[]> {
    const { services } = this;
    const ids = mapped.map(({ id }) => id);
    const transfers = mapped.flatMap(({ transfers }) => transfers);
    if (transfers.length === 0) return recordIds(services.bulkSql, table, ids).then(() => []);
    const streamId = await this.#streamId(destination);
    return withFreshTokens(services, async () => {
      const priced = await priceTransfers(services, destination.chain, transfers, PRICE_WAIT_MS);
      return this.#inTurn(() => writeImported(services.bulkSql, { ...priced, streamId, table, ids }));
    });
  }

  #streamId(destination: Destination): Promise<number> {
    return ensure(this.#streamIds, destination, async () => {
      const { sql } = this.services;
      const { id } = await loadStreamBy(sql, destination, destination.unit);
      return (await expectImports(sql, id)).id;
    });
  }

  /**
   * Rows with no block can be held against a stream's coverage only by its times. From now on its writers record
   * them, and those of what was read before are looked up here. Returns why that could not be done.
   */
  #time(destination: Destination): Promise<string | undefined> {
    const { sql, registry, sources } = this.services;
    return ensure(this.#timings, destination, async () => {
      const { id, seen, imports } = await expectImports(sql, await this.#streamId(destination), { isTimed: true });
      const known = imports?.timed ?? [];
      try {
        for (const range of seen.flatMap((part) => gaps(part, union(known)))) {
          const source = sources.feeding(registry.bridge(destination.bridge), destination.chain);
          const witness = { source, errand: { bridge: destination.bridge } };
          await addTimed(sql, id, await timeRange(witness, { range }, known, (await source.tip()).finalized));
        }
        return undefined;
      } catch (error) {
        const stream = spellStream(destination);
        this.failures.push(`The times of the blocks that ${stream} has read could not be found: ${explain(error)}.`);
        return `it has no block, and may be among what ${stream} has read`;
      }
    });
  }

  /** Also those of an earlier run that was stopped. */
  async #priceTheRest(): Promise<void> {
    const errors = new Set<string>();
    for (const stream of await streamsAwaitingPrices(this.services.sql)) {
      if (!(await loadStream(this.services.sql, stream)).imports || this.order.selects?.(stream) === false) continue;
      await priceAwaited(this.services, stream).catch((error: unknown) => errors.add(explain(error)));
      if (this.services.pricer.isDown) break;
    }
    const [error] = errors;
    if (error) this.failures.push(`Some transfers still wait for their prices, which a worker also finds: ${error}.`);
  }
}
