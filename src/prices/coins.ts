import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ensure, slices } from "../model/collections.js";
import { Fault } from "../model/fault.js";
import { DAY, dayOf, HOUR, now } from "../model/time.js";
import { batched } from "../runtime/async.js";
import { ask, jsonOf } from "../runtime/http.js";
import { explain, guardUrl } from "../runtime/secrets.js";
import type { TokenDetails } from "../sources/source.js";

/** The service's nearest record to the time asked. */
interface Quote {
  price: number;
  time: number;
  confidence: number | undefined;
}

/** A record further from the time asked is no price for it. */
export const SEARCH_WIDTH = 6 * HOUR;

const REQUESTS_A_MINUTE = 280;
/** The service refuses URLs of about 9,000 characters. */
const MOST_QUERY = 7000;
const MOST_KEYS = 100;
const LANES = 4;
/** Another chunk may look in the store just before old answers reach it, so they are kept this long. */
const KEPT_MS = 3000;
const TIMEOUT_MS = 10_000;

const point = z.object({ timestamp: z.number(), price: z.number().nullish(), confidence: z.number().nullish() });
const histories = z.object({ coins: z.record(z.string(), z.object({ prices: z.array(point) })) });
const identity = z.object({ symbol: z.string().nullish(), decimals: z.coerce.number().nullable().optional() });
const identities = z.object({ coins: z.record(z.string(), identity) });

interface Question {
  key: string;
  time: number;
  answer: Promise<Quote | undefined>;
  resolve: (quote: Quote | undefined) => void;
  reject: (error: unknown) => void;
}

function nearest(points: readonly z.infer<typeof point>[], time: number): Quote | undefined {
  let best: Quote | undefined;
  for (const { timestamp, price, confidence } of points) {
    const isNearer = Math.abs(timestamp - time) < (best ? Math.abs(best.time - time) : SEARCH_WIDTH + 1);
    if (isNearer && typeof price === "number") best = { price, time: timestamp, confidence: confidence ?? undefined };
  }
  return best;
}

/** DefiLlama's coins API. Questions asked together share requests, and requests stay within its rate. */
export class Coins {
  /** Whether the latest request failed. */
  isDown = false;
  readonly #base: string;
  readonly #open = new Map<string, Question>();
  /** For each request whose answers are being kept, what drops them. */
  readonly #kept = new Set<() => void>();
  readonly #queue: Question[] = [];
  #lanes = 0;
  readonly #sentAt: number[] = [];
  #pausedUntil = 0;

  constructor(base: string) {
    guardUrl(base);
    this.#base = base.replace(/\/+$/, "");
  }

  /** Undefined where the service has no record. It rejects where the service failed. */
  quote(key: string, time: number): Promise<Quote | undefined> {
    return ensure(this.#open, `${key} ${time}`, () => {
      const question = { key, time } as Question;
      question.answer = new Promise((resolve, reject) => Object.assign(question, { resolve, reject }));
      this.#queue.push(question);
      if (this.#lanes < LANES) void this.#work();
      return question;
    }).answer;
  }

  /** Has the next questions go to the service, also those that it answered a moment ago. */
  forgetAnswers(): void {
    for (const drop of this.#kept) drop();
  }

  /** What the service knows of a coin's symbol and decimals. */
  readonly describe = batched(async (keys: string[]): Promise<TokenDetails[]> => {
    const describeSome = async (some: string[]) => {
      while (this.#wait() > 0) await sleep(this.#wait());
      const { coins } = await this.#get(`/prices/current/${some.map(encodeURIComponent).join()}`, identities);
      return some.map((key) => ({
        symbol: coins[key]?.symbol ?? undefined,
        decimals: coins[key]?.decimals ?? undefined,
      }));
    };
    return (await Promise.all(slices(keys, 50).map(describeSome))).flat();
  });

  async #work(): Promise<void> {
    this.#lanes++;
    await new Promise(setImmediate);
    while (this.#queue.length > 0) {
      // While the budget is spent, questions gather and fill the next request.
      if (this.#wait() > 0) await sleep(this.#wait());
      else await this.#answer(this.#takeRequest());
    }
    this.#lanes--;
  }

  /** As many questions as fit one URL, the newest day first, so that the head never waits for a backfill. */
  #takeRequest(): Question[] {
    // A key's hours stay together, since the key is most of a question's length.
    this.#queue.sort((a, b) => dayOf(b.time) - dayOf(a.time) || Number(a.key > b.key) - Number(a.key < b.key));
    const keys = new Set<string>();
    let length = 0;
    const count = this.#queue.findIndex(({ key }) => {
      length += 11 + (keys.has(key) ? 0 : encodeURIComponent(key).length + 16);
      return keys.add(key).size > MOST_KEYS || length > MOST_QUERY;
    });
    return this.#queue.splice(0, count < 0 ? Infinity : Math.max(1, count));
  }

  async #answer(questions: Question[]): Promise<void> {
    const times: Record<string, number[]> = {};
    for (const { key, time } of questions) (times[key] ??= []).push(time);
    const forget = () => questions.forEach(({ key, time }) => this.#open.delete(`${key} ${time}`));
    const query = encodeURIComponent(JSON.stringify(times)).replaceAll("%2C", ",");
    try {
      const { coins } = await this.#get(`/batchHistorical?coins=${query}`, histories);
      for (const { key, time, resolve } of questions) resolve(nearest(coins[key]?.prices ?? [], time));
      if (questions.every(({ time }) => time < now() - 2 * DAY)) this.#putOff(forget);
      else forget();
    } catch (error) {
      // The rest would fail too, and would spend the budget on it.
      questions = questions.concat(this.#queue.splice(0));
      for (const { reject } of questions) reject(error);
      forget();
    }
  }

  #putOff(forget: () => void): void {
    const drop = () => {
      if (this.#kept.delete(drop)) forget();
    };
    this.#kept.add(drop);
    setTimeout(drop, KEPT_MS).unref();
  }

  #wait(): number {
    const oldest = this.#sentAt.length < REQUESTS_A_MINUTE ? -Infinity : (this.#sentAt[0] ?? 0);
    return Math.max(oldest + 60_000, this.#pausedUntil) - performance.now();
  }

  async #get<T>(path: string, shape: z.ZodType<T>): Promise<T> {
    if (this.#sentAt.push(performance.now()) > REQUESTS_A_MINUTE) this.#sentAt.shift();
    try {
      const reply = await ask(this.#base + path, { timeoutMs: TIMEOUT_MS });
      if (reply.status === 429) this.#pausedUntil = performance.now() + Math.min(reply.retryAfterMs ?? 10_000, 300_000);
      if (reply.status !== 200) throw new Error(`HTTP ${reply.status}`);
      const { data } = shape.safeParse(jsonOf(reply));
      if (!data) throw new Error("its reply has the wrong shape");
      this.isDown = false;
      return data;
    } catch (error) {
      this.isDown = true;
      // One request a second finds out when it is back, and leaves most of the budget for then.
      this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + 1000);
      throw new Fault("unavailable", `the price service failed: ${explain(error)}`);
    }
  }
}
