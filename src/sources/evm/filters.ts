import { crc32 } from "node:zlib";
import { eventCodec, type Log } from "../../kit/abi.js";
import type { LogWatch } from "../../kit/watches.js";
import { groupBy, slices, unique } from "../../model/collections.js";

/** The logs of one event, narrowed by emitter and by indexed arguments. */
export interface Selector {
  address: string | undefined;
  /** Undefined matches any value. */
  topics: readonly (string | undefined)[];
}

/** The `address` and `topics` of an `eth_getLogs` call. */
export interface Filter {
  address?: string[];
  topics: (string[] | null)[];
}

export const wordOf = (hex: string) => `0x${hex.slice(2).toLowerCase().padStart(64, "0")}`;

export function selectorsOf({ address, rule }: LogWatch): Selector[] {
  const { name, topic, indexed } = eventCodec(rule.abi);
  const where = { ...rule.where, ...(rule.party && address && { [rule.party]: address }) };
  const unindexed = Object.keys(where).find((argument) => !indexed.includes(argument));
  if (unindexed) throw new Error(`${name} cannot be filtered by ${unindexed}, which is not indexed`);
  const topics = [topic, ...indexed.map((argument) => where[argument] && wordOf(where[argument]))];
  topics.length = topics.findLastIndex(Boolean) + 1;
  const emitters = rule.party ? (rule.emitters ?? [undefined]) : [address];
  return emitters.map((emitter) => ({ address: emitter?.toLowerCase(), topics }));
}

/** The number by which stored rows remember the selector that found them. */
export const originOf = ({ address, topics }: Selector): number => crc32([address, ...topics].join()) | 0;

export const selects = ({ address, topics }: Selector, log: Log): boolean =>
  (address === undefined || address === log.address) &&
  topics.every((topic, i) => topic === undefined || topic === log.topics[i]);

export const admits = ({ address, topics }: Filter, log: Log): boolean =>
  (!address || address.includes(log.address)) && topics.every((any, i) => !any || any.includes(log.topics[i] ?? ""));

/** One filter for each shape of selector. It may admit logs that no selector wants, but it misses none. */
export function mergeSelectors(selectors: readonly Selector[]): Filter[] {
  const shapes = groupBy(selectors, ({ address, topics }) => [address, ...topics].map(Boolean).join());
  return [...shapes.values()].map((alike) => {
    const valuesOf = (pick: (selector: Selector) => string | undefined) => {
      const values = unique(alike.flatMap((selector) => pick(selector) ?? []));
      return values.length > 0 ? values.sort() : undefined;
    };
    return {
      address: valuesOf(({ address }) => address),
      topics: (alike[0]?.topics ?? []).map((_, i) => valuesOf(({ topics }) => topics[i]) ?? null),
    };
  });
}

/** The most addresses, or topics in one position, that any of the filters lists. */
export const termsIn = (filters: readonly Filter[]): number =>
  Math.max(...filters.flatMap(({ address, topics }) => [address, ...topics].map((terms) => terms?.length ?? 0)));

/** Filters that together admit the same logs, with no list longer than `most`. */
export function splitFilter(filter: Filter, most: number): Filter[] {
  const { address, topics } = filter;
  const crowded = topics.findIndex((terms) => terms && terms.length > most);
  let parts: Filter[];
  if (address && address.length > most) parts = slices(address, most).map((some) => ({ address: some, topics }));
  else if (crowded < 0) return [filter];
  else parts = slices(topics[crowded] ?? [], most).map((some) => ({ address, topics: topics.with(crowded, some) }));
  return parts.flatMap((part) => splitFilter(part, most));
}
