import { eventCodec, type EventCodec, type Log } from "../../kit/abi.js";
import type { Event, Rule, Transaction } from "../../kit/rules.js";
import type { LogWatch } from "../../kit/watches.js";
import { ensure, groupBy } from "../../model/collections.js";
import type { Findings } from "../../model/stream.js";
import type { Place } from "../../model/transfer.js";
import { keep, noFindings, quarantine } from "../findings.js";
import { originOf, type Selector, selectorsOf, selects } from "./filters.js";

export interface MinedLog extends Log {
  block: number;
  blockHash: string;
  time: number;
  txHash: string;
}

/** What rules may ask about a log. A `Fault` fails the whole read; any other error quarantines the log. */
export interface Lookups {
  tx(log: MinedLog): Promise<Transaction>;
  receipt(log: MinedLog): Promise<readonly Log[]>;
  call(to: string, data: string): Promise<string | undefined>;
}

interface Route {
  selector: Selector;
  origin: number;
  rules: { rule: Rule; codec: EventCodec }[];
}

interface Surroundings {
  chain: string;
  lookups: Lookups;
  siblingsOf(log: MinedLog): MinedLog[];
}

class LogEvent implements Event<never> {
  readonly #around: Surroundings;

  constructor(
    readonly args: never,
    readonly log: MinedLog,
    around: Surroundings,
  ) {
    this.#around = around;
  }

  get emitter() {
    return this.log.address;
  }
  get chain() {
    return this.#around.chain;
  }
  get block() {
    return this.log.block;
  }
  get txHash() {
    return this.log.txHash;
  }
  get siblings() {
    return this.#around.siblingsOf(this.log);
  }
  get tx() {
    return () => this.#around.lookups.tx(this.log);
  }
  get receipt() {
    return () => this.#around.lookups.receipt(this.log);
  }
  get call() {
    return (to: string, data: string) => this.#around.lookups.call(to, data);
  }
}

/**
 * Whether a log that does not fit a rule is no error: any contract can emit a namesake, such as ERC-721's
 * Transfer, and two versions of an event share a topic if they differ only in what is indexed.
 */
const isAnothers = (log: Log, { selector, rules }: Route) =>
  selector.address === undefined || rules.some(({ codec }) => codec.fits(log));

const rawOf = ({ address, topics, data }: Log) => ({ address, topics, data });

/** Turns the logs of one bridge on one chain into transfers. */
export class Mapper {
  readonly selectors: Selector[];
  readonly #byTopic: Map<string | undefined, Route[]>;

  constructor(
    readonly chain: string,
    watches: readonly LogWatch[],
  ) {
    const routes = new Map<number, Route>();
    for (const watch of watches) {
      for (const selector of selectorsOf(watch)) {
        const origin = originOf(selector);
        const { rules } = ensure(routes, origin, () => ({ selector, origin, rules: [] }));
        const { rule } = watch;
        if (rules.every((known) => known.rule !== rule)) rules.push({ rule, codec: eventCodec(rule.abi) });
      }
    }
    this.selectors = [...routes.values()].map(({ selector }) => selector);
    this.#byTopic = groupBy(routes.values(), ({ selector }) => selector.topics[0]);
  }

  wants(log: Log): boolean {
    return this.#byTopic.get(log.topics[0])?.some(({ selector }) => selects(selector, log)) ?? false;
  }

  /** `logs` are in chain order. */
  async map(logs: readonly MinedLog[], lookups: Lookups): Promise<Findings> {
    const found = noFindings();
    const txOf = (log: MinedLog) => `${log.block} ${log.txHash}`;
    let byTx: Map<string, MinedLog[]> | undefined;
    const siblingsOf = (log: MinedLog) => {
      byTx ??= groupBy(
        logs.filter((other) => this.wants(other)),
        txOf,
      );
      return byTx.get(txOf(log)) ?? [];
    };
    const around = { chain: this.chain, lookups, siblingsOf };

    const waiting: Promise<void>[] = [];
    const previous = new Map<Route, Place>();
    for (const log of logs) {
      for (const route of this.#byTopic.get(log.topics[0]) ?? []) {
        if (!selects(route.selector, log)) continue;
        const { block: position, blockHash, time, txHash } = log;
        const last = previous.get(route);
        const ordinal = last?.txHash === txHash && last.position === position ? last.ordinal + 1 : 0;
        const place = { position, blockHash, time, txHash, origin: route.origin, ordinal };
        previous.set(route, place);

        for (const { rule, codec } of route.rules) {
          if (!codec.fits(log) && isAnothers(log, route)) continue;
          try {
            const mapped = rule.map(new LogEvent(codec.decode(log) as never, log, around));
            if (mapped instanceof Promise) {
              const kept = mapped.then((value) => keep(found, value, rule.isDeposit, place));
              waiting.push(kept.catch((error: unknown) => quarantine(found, error, rawOf(log), place)));
            } else keep(found, mapped, rule.isDeposit, place);
          } catch (error) {
            quarantine(found, error, rawOf(log), place);
          }
        }
      }
    }
    if (waiting.length > 0) {
      await Promise.all(waiting);
      found.transfers.sort((a, b) => a.position - b.position);
    }
    return found;
  }
}
