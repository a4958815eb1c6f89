import { setTimeout as sleep } from "node:timers/promises";
import type { Chain } from "../../model/chains.js";
import { ensure, slices } from "../../model/collections.js";
import { Fault, type FaultKind } from "../../model/fault.js";
import { drain } from "../../runtime/async.js";
import { rpcSetting } from "../../runtime/settings.js";
import type { Meter } from "../meter.js";
import type { Errand } from "../source.js";
import type { Dialect } from "./dialect.js";
import { type Call, Endpoint } from "./endpoint.js";
import { Refusal } from "./refusals.js";

/** One attempt's way to one endpoint. */
export interface Line {
  readonly endpoint: Endpoint;
  /** How often this work has failed so far, on any endpoint. */
  readonly failures: number;
  /** Each call's result or `Refusal`, from one request. */
  send(calls: readonly Call[]): Promise<unknown[]>;
  /** The same, in as many requests as the endpoint's batches need. */
  sendAll(calls: readonly Call[]): Promise<unknown[]>;
}

/** Decides what a call's outcome is worth: a value, or a `Refusal` to ask again. `misses` counts earlier ones. */
type Judge<T> = (outcome: unknown, attempt: { line: Line; place: number; misses: number }) => T | Refusal;

const MOST_BATCH = 100;
const MOST_FAILURES = 8;
const ORDER_RESTORED_MS = 600_000;
const LANES = 32;
const STUCK_MS = 30_000;

/** How long an endpoint is left alone after a fault that no quick retry clears. */
const BANS_MS: Partial<Record<FaultKind, number>> = { misconfigured: 10_000, "quota-spent": 60_000 };

/** A chain's endpoints. Work goes to the first, and an endpoint that fails goes to the back for a while. */
export class Pool {
  readonly #configured: readonly Endpoint[];
  #order: Endpoint[] = [];
  #orderedAt = -Infinity;
  #highest = -1;
  #movedAt = performance.now();
  readonly #bans = new Map<Endpoint, { fault: Fault; until: number }>();
  readonly #vetted = new Map<Endpoint, Promise<void>>();

  /** `vet` is run on each endpoint before its first use. */
  constructor(
    private readonly chain: Pick<Chain, "key">,
    urls: readonly string[],
    private readonly meter: Meter,
    private readonly vet: (line: Line) => Promise<void>,
    private readonly dialect: Dialect = {},
  ) {
    const mostBatch = Math.min(dialect.mostBatch ?? MOST_BATCH, meter.mostBatch);
    const mostRate = Math.min(dialect.mostRate ?? Infinity, meter.mostRate);
    this.#configured = urls.map((url, i) => new Endpoint(url, i + 1, { ...dialect, mostBatch, mostRate }));
  }

  /** The endpoint that the next attempt will probably use. */
  get first(): Endpoint | undefined {
    return this.#order[0] ?? this.#configured[0];
  }

  demote(endpoint: Endpoint): void {
    this.#order = [...this.#order.filter((other) => other !== endpoint), endpoint];
  }

  /** A node that has stopped answers without fault, so only the next one can show that the chain goes on. */
  sawHead(endpoint: Endpoint, position: number): void {
    const isStuck = performance.now() - this.#movedAt > STUCK_MS;
    if (isStuck && position <= this.#highest) this.demote(endpoint);
    if (isStuck || position > this.#highest) [this.#highest, this.#movedAt] = [position, performance.now()];
  }

  /** Tries `attempt` until it succeeds, with backoff and failover. It throws the fault that made it give up. */
  async run<T>(errand: Errand, attempt: (line: Line) => Promise<T>): Promise<T> {
    const tries = new Map<Endpoint, number>();
    const lacking = new Map<Endpoint, Fault>();
    for (let failures = 0; ;) {
      errand.signal?.throwIfAborted();
      const endpoint = this.#choose(tries, lacking);
      const line = this.#line(endpoint, errand, failures);
      try {
        // Others may wait for the vetting too, so no one's cancellation ends it.
        await this.#vetOnce(this.#line(endpoint, { ...errand, signal: undefined }, failures));
        return await attempt(line);
      } catch (fault) {
        if (!(fault instanceof Fault) || fault.kind === "budget-spent") throw fault;
        this.#blame(endpoint, fault);
        if (fault.kind === "history-gone") lacking.set(endpoint, fault);
        if (++failures >= MOST_FAILURES + this.#configured.length) throw fault;
        const repeats = tries.get(endpoint) ?? 0;
        tries.set(endpoint, repeats + 1);
        const isPassing = fault.kind === "unavailable" || fault.kind === "not-there-yet";
        if (isPassing) await sleep(Math.min(1500, 25 * 2 ** repeats) * (0.5 + Math.random()));
      }
    }
  }

  /** Makes many calls, in as few requests as the endpoint allows. Only those that fail are made again. */
  async callAll<T>(calls: readonly Call[], errand: Errand, judge: Judge<T>): Promise<T[]> {
    const results = new Array<T>(calls.length);
    const todo = calls.map((call, place) => ({ call, place, misses: 0 }));
    const callSome = async () => {
      const mine = todo.splice(0, this.first?.batchSize ?? 1);
      const left = await this.run(errand, async (line) => {
        const { endpoint, failures } = line;
        // An endpoint may refuse a batch's size in words that are new to us.
        if (failures >= 3 && mine.length >= 4) endpoint.batch.refused(Math.min(mine.length, endpoint.batchSize));
        const asked = mine.slice(0, endpoint.batchSize);
        const outcomes = await line.send(asked.map(({ call }) => call));
        let refusal: Refusal | undefined;
        const refused = asked.filter((item, i) => {
          const verdict = judge(outcomes[i], { line, place: item.place, misses: item.misses++ });
          if (verdict instanceof Refusal) refusal = verdict;
          else results[item.place] = verdict;
          return verdict instanceof Refusal;
        });
        if (refusal && refused.length === asked.length) throw refusal;
        return [...refused, ...mine.slice(asked.length)];
      });
      todo.push(...left);
    };
    await drain(LANES, () => todo.length > 0, callSome);
    return results;
  }

  #choose(tries: Map<Endpoint, number>, lacking: Map<Endpoint, Fault>): Endpoint {
    const now = performance.now();
    if (now - this.#orderedAt > ORDER_RESTORED_MS) [this.#order, this.#orderedAt] = [[...this.#configured], now];
    const obstacle = (endpoint: Endpoint) => {
      const ban = this.#bans.get(endpoint);
      return lacking.get(endpoint) ?? (ban && ban.until > now ? ban.fault : undefined);
    };
    const cost = (endpoint: Endpoint) => (tries.get(endpoint) ?? 0) + (endpoint.gate.isPaused ? 2.5 : 0);
    const [best] = this.#order.filter((endpoint) => !obstacle(endpoint)).sort((a, b) => cost(a) - cost(b));
    if (best) return best;

    const setting = this.dialect.setting ?? this.meter.setting ?? rpcSetting(this.chain.key);
    const [fault] = [...lacking.values(), ...this.#configured.flatMap((endpoint) => obstacle(endpoint) ?? [])];
    if (!fault) throw new Fault("misconfigured", `${this.chain.key} has no endpoint. Set ${setting}.`);
    const remedy = fault.kind === "history-gone" ? `Add an archive node to ${setting}.` : `Check ${setting}.`;
    throw new Fault(fault.kind, `${fault.message.replace(/\.$/, "")}. ${remedy}`);
  }

  #line(endpoint: Endpoint, errand: Errand, failures: number): Line {
    const { urgent = false, bridge = "" } = errand;
    const request = async (calls: readonly Call[]) => {
      let outcomes: unknown[] | undefined;
      try {
        return (outcomes = await endpoint.send(calls, { urgent, failures }));
      } finally {
        calls.forEach(({ method }, i) => {
          const failed = !outcomes || outcomes[i] instanceof Refusal;
          this.meter.count({ chain: this.chain.key, bridge, method, failed });
        });
      }
    };
    const send = (calls: readonly Call[]) => this.meter.pass(calls.length, errand, () => request(calls));
    const sendAll = async (calls: readonly Call[]) =>
      (await Promise.all(slices(calls, endpoint.batchSize).map(send))).flat();
    return { endpoint, failures, send, sendAll };
  }

  async #vetOnce(line: Line): Promise<void> {
    await ensure(this.#vetted, line.endpoint, () =>
      this.vet(line).catch((error: unknown) => {
        this.#vetted.delete(line.endpoint);
        throw error;
      }),
    );
  }

  #blame(endpoint: Endpoint, fault: Fault): void {
    const banMs = BANS_MS[fault.kind];
    if (banMs) this.#bans.set(endpoint, { fault, until: performance.now() + banMs });
    if (banMs || fault.kind === "unavailable" || fault.kind === "throttled") this.demote(endpoint);
  }
}
