import { messageOf } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { ask, isOversized, jsonOf, type Reply } from "../../runtime/http.js";
import { guardUrl, redact, siteOf } from "../../runtime/secrets.js";
import type { Dialect } from "./dialect.js";
import { Gate } from "./gate.js";
import { Limit } from "./limit.js";
import { LiftedLists, type ListReader } from "./lists.js";
import { classify, type Reason, Refusal, wordsOf } from "./refusals.js";

interface RpcCall {
  method: string;
  params: readonly unknown[] | Readonly<Record<string, unknown>>;
  /** Reads the lists in its reply. The other calls of its batch must return no list of another kind. */
  readList?: ListReader;
}

/** A plain GET, or a POST of `json`. */
interface HttpCall {
  /** What the call is counted as. */
  method: string;
  /** Added to the endpoint's own path, as `query` is to its query. */
  path: string;
  query?: Readonly<Record<string, string | number | boolean | undefined>>;
  json?: unknown;
  /** What the reply holds, if not JSON. */
  as?: "text" | "bytes";
}

export type Call = RpcCall | HttpCall;

interface Sending {
  urgent: boolean;
  /** Earlier failures of the same work. Each buys the request more time. */
  failures: number;
}

const LEAST_TIMEOUT_MS = 2000;
const MOST_TIMEOUT_MS = 60_000;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const isPlain = (call: Call | undefined): call is HttpCall => call !== undefined && "path" in call;

function urlOf(base: string, { path, query = {} }: HttpCall): string {
  const url = new URL(base);
  if (path) url.pathname = url.pathname.replace(/\/$/, "") + path;
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  return url.href;
}

/** One URL, and what has been learned about it. */
export class Endpoint {
  readonly label: string;
  readonly gate: Gate;
  readonly batch: Limit;
  /** Fades, so that one slow reply does not lengthen every later timeout. */
  #slowestMs = 1000;
  readonly #url: string;

  constructor(
    url: string,
    number: number,
    private readonly dialect: Dialect = {},
  ) {
    this.gate = new Gate(dialect.mostRate);
    this.batch = new Limit(dialect.mostBatch);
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
    const [first] = calls;
    if (calls.length > 1 && isPlain(first)) {
      return (await Promise.all(calls.map((call) => this.send([call], { urgent, failures })))).flat();
    }
    return this.gate.pass(calls.length, urgent, async () => {
      const sentAt = performance.now();
      const readList = (calls as RpcCall[]).find((call) => call.readList)?.readList;
      const lists = readList && new LiftedLists(readList);
      const reply = await this.#request(calls, failures, lists);
      const outcomes = isPlain(first) ? [this.#outcomeOf(reply, first)] : this.#outcomesOf(reply, calls.length);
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
      return lists ? outcomes.map((outcome) => lists.restore(outcome)) : outcomes;
    });
  }

  async #request(calls: readonly Call[], failures: number, lists?: LiftedLists): Promise<Reply> {
    const [first] = calls;
    const requests = (calls as RpcCall[]).map(({ method, params }, id) => ({ jsonrpc: "2.0", id, method, params }));
    const [url, json] = isPlain(first)
      ? [urlOf(this.#url, first), first.json]
      : [this.#url, requests.length === 1 ? requests[0] : requests];
    const timeoutMs = Math.min(MOST_TIMEOUT_MS, Math.max(LEAST_TIMEOUT_MS, 4 * this.#slowestMs) * 1.5 ** failures);
    try {
      const { headers, prepare } = this.dialect;
      const keepsBytes = isPlain(first) && first.as === "bytes";
      const reply = await ask(url, { json, headers, timeoutMs, keepsBytes, textOf: lists?.lift });
      return prepare ? { ...reply, text: prepare(reply.text) } : reply;
    } catch (error) {
      if (isOversized(error)) throw this.refusal("results", "the reply is too large");
      this.gate.overloaded();
      throw this.refusal("unknown", messageOf(error));
    }
  }

  #refuse(error: unknown, { status }: Reply): Refusal {
    const { reason, stated } = classify(error, status, this.dialect);
    return this.refusal(reason, `${status === 200 ? "" : `HTTP ${status} `}${wordsOf(error)}`, stated);
  }

  #unreadable(reply: Reply): Refusal {
    // A cut-off reply is data, in which any word may turn up.
    return /^\s*[[{]/.test(reply.text)
      ? this.refusal("unknown", "the reply is cut off")
      : this.#refuse(reply.text.slice(0, 4000), reply);
  }

  #outcomeOf(reply: Reply, { as }: HttpCall): unknown {
    if (as && reply.status === 200) return reply[as];
    const body = jsonOf(reply);
    if (body === undefined) return this.#unreadable(reply);
    const error = this.dialect.errorIn?.(body) ?? (reply.status === 200 ? undefined : body);
    return error === undefined ? body : this.#refuse(error, reply);
  }

  #outcomesOf(reply: Reply, count: number): unknown[] | Refusal {
    const refuse = (error: unknown) => this.#refuse(error, reply);
    const body = jsonOf(reply);
    if (!isRecord(body)) return this.#unreadable(reply);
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
