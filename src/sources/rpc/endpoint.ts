import { messageOf } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { ask, isOversized, jsonOf, type Reply } from "../../runtime/http.js";
import { guardUrl, redact, siteOf } from "../../runtime/secrets.js";
import { Gate } from "./gate.js";
import { Limit } from "./limit.js";
import { classify, type Reason, Refusal, wordsOf } from "./refusals.js";

export interface Call {
  method: string;
  params: readonly unknown[];
}

export interface Sending {
  urgent: boolean;
  /** Earlier failures of the same work. Each buys the request more time. */
  failures: number;
}

const MOST_BATCH = 100;
const LEAST_TIMEOUT_MS = 2000;
const MOST_TIMEOUT_MS = 60_000;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** One JSON-RPC URL, and what has been learned about it. */
export class Endpoint {
  readonly label: string;
  readonly gate = new Gate();
  readonly batch = new Limit(MOST_BATCH);
  /** Fades, so that one slow reply does not lengthen every later timeout. */
  #slowestMs = 1000;
  readonly #url: string;

  constructor(url: string, number: number) {
    guardUrl(url);
    this.#url = url;
    this.label = `endpoint ${number} (${siteOf(url)})`;
  }

  /** A batch larger than its share of the rate would be throttled every time. */
  get batchSize(): number {
    return Math.min(this.batch.value, Math.max(2, Math.floor(this.gate.rate / 2)));
  }

  refusal(reason: Reason, words: string, stated?: number): Refusal {
    return new Refusal(reason, `${this.label}: ${oneLine(redact(words))}`, stated);
  }

  /** One request. Returns each call's result or `Refusal`, and throws a `Refusal` of the whole. */
  async send(calls: readonly Call[], { urgent, failures }: Sending): Promise<unknown[]> {
    return this.gate.pass(calls.length, urgent, async () => {
      const sentAt = performance.now();
      const reply = await this.#post(calls, failures);
      const outcomes = this.#outcomesOf(reply, calls.length);
      const refusals = [outcomes].flat().filter((outcome) => outcome instanceof Refusal);
      if (refusals.some(({ reason }) => reason === "rate")) this.gate.throttled(sentAt, reply.retryAfterMs);
      const tooMany = refusals.find(({ reason }) => reason === "batch");
      if (tooMany) this.batch.refused(calls.length, tooMany.stated);
      if (outcomes instanceof Refusal) throw outcomes;
      if (refusals.length === 0) {
        this.#slowestMs = Math.max(this.#slowestMs * 0.95, performance.now() - sentAt);
        this.gate.answered(calls.length);
        this.batch.accepted(calls.length);
      }
      return outcomes;
    });
  }

  async #post(calls: readonly Call[], failures: number): Promise<Reply> {
    const requests = calls.map(({ method, params }, id) => ({ jsonrpc: "2.0", id, method, params }));
    const timeoutMs = Math.min(MOST_TIMEOUT_MS, Math.max(LEAST_TIMEOUT_MS, 4 * this.#slowestMs) * 1.5 ** failures);
    try {
      return await ask(this.#url, { json: requests.length === 1 ? requests[0] : requests, timeoutMs });
    } catch (error) {
      if (isOversized(error)) throw this.refusal("results", "the reply is too large");
      this.gate.overloaded();
      throw this.refusal("unknown", messageOf(error));
    }
  }

  #outcomesOf(reply: Reply, count: number): unknown[] | Refusal {
    const refuse = (error: unknown) => {
      const { reason, stated } = classify(error, reply.status);
      return this.refusal(reason, `${reply.status === 200 ? "" : `HTTP ${reply.status} `}${wordsOf(error)}`, stated);
    };
    const body = jsonOf(reply);
    if (!isRecord(body)) {
      // A cut-off reply is data, in which any word may turn up.
      return /^\s*[[{]/.test(reply.text)
        ? this.refusal("unknown", "the reply is cut off")
        : refuse(reply.text.slice(0, 4000));
    }
    if (!Array.isArray(body) && (count > 1 || !("result" in body || "error" in body)))
      return refuse(body.error ?? body);

    const answers = [body as unknown].flat().filter(isRecord);
    const byId = new Map(answers.map((answer) => [count === 1 ? "0" : String(answer.id), answer]));
    // geth refuses a whole batch with one error, under the first id or none.
    const general = answers.length < count ? answers.find((answer) => answer.error) : undefined;
    return Array.from({ length: count }, (_, id) => {
      const answer = byId.get(String(id)) ?? general;
      if (answer?.error) return refuse(answer.error);
      return answer?.result === undefined ? this.refusal("unknown", "a call was not answered") : answer.result;
    });
  }
}
