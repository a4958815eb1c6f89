import { LRUCache } from "lru-cache";
import { contains, type Range } from "../../model/ranges.js";
import type { Errand, Survey } from "../source.js";
import type { Mapper } from "./mapping.js";
import type { Query } from "./pages.js";
import type { Scan, Scanner } from "./scanner.js";
import { queryOf } from "./shared-scans.js";

/** One scan that holds the logs of several bridges. */
export class LogSurvey implements Survey {
  constructor(
    private readonly scan: Scan,
    private readonly mappers: readonly Mapper[],
  ) {}

  get range(): Range {
    return this.scan.range;
  }

  /** Undefined unless it looked for this mapper's logs in all of `range`. */
  partFor(mapper: Mapper, range: Range): Scan | undefined {
    const { logs, last } = this.scan;
    if (!this.mappers.includes(mapper) || !contains(this.range, range.from) || !contains(this.range, range.to)) return;
    return {
      range,
      logs: logs.filter((log) => contains(range, log.block) && mapper.wants(log)),
      last: last && contains(range, last.position) ? last : undefined,
    };
  }
}

/** Scans history for the bridges of a backfill at once. */
export class Surveys {
  readonly #mappers = new Map<string, Mapper>();
  /** Kept, since a query learns how crowded its logs are. */
  readonly #queries = new LRUCache<string, Query>({ max: 32 });

  constructor(private readonly scanner: Scanner) {}

  enrol(bridge: string, mapper: Mapper): void {
    if (mapper.selectors.length > 0) this.#mappers.set(bridge, mapper);
    this.#queries.clear();
  }

  async take(bridges: readonly string[], range: Range, errand: Errand): Promise<Survey | undefined> {
    const mappers = bridges.flatMap((bridge) => this.#mappers.get(bridge) ?? []);
    if (mappers.length < 2) return undefined;
    const query = this.#queries.get(bridges.join()) ?? queryOf(mappers);
    this.#queries.set(bridges.join(), query);
    return new LogSurvey(await this.scanner.scan(query, range, errand), mappers);
  }
}
