import type { IncomingMessage, ServerResponse } from "node:http";
import type { RequestHandler } from "express";
import { ipKeyGenerator, MemoryStore, type Options } from "express-rate-limit";
import proxyAddress from "proxy-addr";
import { InputError } from "../../model/fault.js";
import { counted } from "../../model/text.js";
import { warnOnce } from "../../runtime/log.js";
import type { Settings } from "../../runtime/settings.js";
import { HttpError } from "./errors.js";

const LOOPBACK = /^(127\.|::1$|::ffff:127\.)/;

function trustIn(list: string) {
  try {
    return proxyAddress.compile(list.split(/[\s,]+/).filter(Boolean));
  } catch {
    throw new InputError('TRUST_PROXY must list addresses or subnets, such as "loopback, 10.0.0.0/8". Correct it.');
  }
}

/** No requests means no limit. */
export interface Quota {
  requests: number;
  per: "minute" | "hour";
}

/** So many requests for each caller. It needs no Express, so that it also covers cached answers. */
export class RateLimit {
  readonly #store = new MemoryStore();
  readonly #limit: number;
  readonly #period: string;
  readonly #trusts: (address: string, hop: number) => boolean;

  constructor(
    { RATE_LIMIT, TRUST_PROXY }: Settings,
    { requests, per }: Quota = { requests: RATE_LIMIT, per: "minute" },
  ) {
    this.#limit = requests;
    this.#period = per === "hour" ? "an hour" : "a minute";
    this.#trusts = trustIn(TRUST_PROXY);
    this.#store.init({ windowMs: per === "hour" ? 3_600_000 : 60_000 } as Options);
  }

  /** A proxy on this machine also connects from loopback, but it says for whom. */
  binds({ headers, socket }: IncomingMessage): boolean {
    return this.#limit > 0 && ("x-forwarded-for" in headers || !LOOPBACK.test(socket.remoteAddress ?? ""));
  }

  /** Counts the request, and throws if it is one too many. */
  async admit(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const peer = request.socket.remoteAddress ?? "";
    if ("x-forwarded-for" in request.headers && !this.#trusts(peer, 0)) {
      warnOnce("proxy", { peer }, "A proxy that is not in TRUST_PROXY has one rate limit for all of its callers");
    }
    // Some proxies add the caller's port, which changes with each connection.
    const caller = (peer && proxyAddress(request, this.#trusts)).replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
    const { totalHits, resetTime } = await this.#store.increment(ipKeyGenerator(caller));
    const seconds = Math.max(1, Math.ceil((Number(resetTime) - Date.now()) / 1000));
    const remaining = Math.max(0, this.#limit - totalHits);
    response.setHeader("ratelimit", `limit=${this.#limit}, remaining=${remaining}, reset=${seconds}`);
    if (totalHits <= this.#limit) return;
    const message = `The limit is ${counted(this.#limit, "request")} ${this.#period}. Try again in ${seconds} s.`;
    throw new HttpError(429, message, { "retry-after": String(seconds) });
  }

  readonly handler: RequestHandler = async (request, response, next) => {
    if (this.binds(request)) await this.admit(request, response);
    next();
  };

  stop(): void {
    this.#store.shutdown();
  }
}
