import { Fault, type FaultKind } from "../../model/fault.js";
import type { Dialect } from "./dialect.js";

const KINDS = {
  batch: "too-wide",
  terms: "too-wide",
  range: "too-wide",
  results: "too-wide",
  quota: "quota-spent",
  pruned: "history-gone",
  key: "misconfigured",
  rate: "throttled",
  behind: "not-there-yet",
  "no-block": "not-there-yet",
  reverted: "unavailable",
  unsupported: "unavailable",
  unknown: "unavailable",
} as const satisfies Record<string, FaultKind>;

export type Reason = keyof typeof KINDS;

/** An endpoint's "no" to a call or a whole request. */
export class Refusal extends Fault {
  constructor(
    readonly reason: Reason,
    message: string,
    /** The size that it says it would take. */
    readonly stated?: number,
  ) {
    super(KINDS[reason], message);
  }
}

// Codes and statuses collide, so the text decides. The first match wins: many texts also fit a later line.
// prettier-ignore
const TEXTS: [Reason, RegExp][] = [
  ["reverted", /revert|invalid opcode|invalid jump|out of gas|vm (execution error|exception)/],
  ["no-block", /null round/],
  ["quota", /(monthly|daily).{0,30}(limit|quota|exceeded)|(quota|credits?|balance).{0,20}(exceeded|exhausted|reached)|out of credits/],
  ["rate", /rate.?limit|rate exceeded|too many requests|per.second|\/second|request limit|throttl|^limit exceeded/],
  ["batch", /batch.{0,60}(limit|large|big|size|exceed|support|allow|max|many|more than)|(limit|max|exceed|many|support).{0,40}batch/],
  ["terms", /(too many|max(imum)?( number of)?) (addresses|topics)/],
  ["pruned", /prun|earliest available|data before .* not available|archive|missing trie node|lowest height/],
  ["behind", /beyond (the )?(current )?head|unfinalized|out of range|(header|block) not found|unknown block|invalid block range$|after last accepted/],
  ["results", /results|logs matched|too many logs|response (size|is too (big|large))|query timeout/],
  ["range", /range|blocks? distance|too many blocks|at most \d+ blocks|smaller than size/],
  ["key", /unauthori[sz]ed|authenticat|api.?key|project id|invalid (key|token)|access denied/],
  ["unsupported", /method.{0,60}(not found|not exist|not available|not supported|not allowed|disabled)|unsupported method/],
];

/** Those that come from a provider's gateway, whatever stands behind it. */
const COMMON_TEXTS = TEXTS.filter(([reason]) => ["quota", "rate", "batch", "key", "unsupported"].includes(reason));

const STATUSES: Partial<Record<number, Reason>> = { 401: "key", 402: "quota", 413: "results", 429: "rate" };

const STATED =
  /(?:limit(?: of| is)?|limited to(?: a)?|up to a|at most|max(?:imum)?(?: is(?: set to)?)?|range:?|distance:|over|than size|>) (\d[\d,]*)(k?)\b/g;

/** The smallest number that the text gives as a limit. Where it gives two, the other is what was asked. */
function statedIn(text: string): number | undefined {
  const numbers = [...text.matchAll(STATED)].map(
    ([, digits = "", k]) => Number(digits.replaceAll(",", "")) * (k ? 1000 : 1),
  );
  const least = Math.min(...numbers.filter((number) => number > 0));
  return Number.isFinite(least) ? least : undefined;
}

/** The words of a JSON-RPC error, whose reason may sit in `data`, or of any other body. */
export function wordsOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error).replace(/<[^<>]*>/g, " ");
  const { message, data } = error as { message?: unknown; data?: unknown };
  if (typeof message !== "string") return JSON.stringify(error);
  return data === undefined || data === null
    ? message
    : `${message} ${typeof data === "string" ? data : JSON.stringify(data)}`;
}

/** `error` is a JSON-RPC error, or the body of a reply that holds none. */
export function classify(error: unknown, status: number, dialect: Dialect = {}): { reason: Reason; stated?: number } {
  const text = wordsOf(error).slice(0, 2000).toLowerCase().trim();
  const code = (error as { code?: unknown } | null)?.code;
  const byCode = code === 4444 ? "pruned" : code === -32601 ? "unsupported" : code === 429 ? "rate" : undefined;
  const byStatus = status === 403 && code === undefined ? "key" : STATUSES[status];
  const texts = dialect.texts ? [...dialect.texts, ...COMMON_TEXTS] : TEXTS;
  const own = dialect.codes?.[Number(code)] ?? dialect.codes?.[status];
  const reason = texts.find(([, pattern]) => pattern.test(text))?.[0] ?? own ?? byCode ?? byStatus ?? "unknown";
  return { reason, stated: ["range", "batch", "terms"].includes(reason) ? statedIn(text) : undefined };
}
