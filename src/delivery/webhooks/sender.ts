import { createHmac, randomBytes } from "node:crypto";
import type { Resolver } from "node:dns/promises";
import { type Agent, request } from "undici";
import { InputError } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { now } from "../../model/time.js";
import { authorizationOf, retryAfter } from "../../runtime/http.js";
import type { Settings } from "../../runtime/settings.js";
import type { Attempt } from "../../store/delivery/attempts.js";
import type { Subscription } from "../../store/delivery/subscriptions.js";
import { guardedAgent } from "./guard.js";

const SECRET_PREFIX = "whsec_";
const MOST_REPLY_BYTES = 16_384;

export const newSecret = (): string => SECRET_PREFIX + randomBytes(32).toString("base64");

export type Endpoint = Pick<Subscription, "url" | "secret" | "oldSecret" | "oldSecretUntil">;

export interface Message {
  eventId: string;
  type: string;
  timestamp: string;
  data: object;
}

export interface Sent extends Attempt {
  retryAfterMs?: number;
}

/** The headers of Standard Webhooks. */
function signed({ secret, oldSecret, oldSecretUntil }: Endpoint, id: string, body: string) {
  const time = String(now());
  const sign = (key: string) =>
    createHmac("sha256", Buffer.from(key.slice(SECRET_PREFIX.length), "base64"))
      .update(`${id}.${time}.${body}`)
      .digest("base64");
  const secrets = oldSecret && Number(oldSecretUntil) > Date.now() ? [secret, oldSecret] : [secret];
  return {
    "webhook-id": id,
    "webhook-timestamp": time,
    "webhook-signature": secrets.map((key) => `v1,${sign(key)}`).join(" "),
  };
}

/** Of a failure only the code is kept, and of a reply only the status: either's text may repeat the URL. */
function causeOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { code, name } = error as { code?: string | number; name: string };
  return `no reply (${oneLine(String(code ?? name), 60)})`;
}

function complaintOf(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  return status >= 300 && status < 400 ? `HTTP ${status}: redirects are not followed` : `HTTP ${status}`;
}

/** Posts signed messages. Connections to a host are not limited, so that one which hangs holds up no other. */
export class Sender {
  readonly #agent: Agent;
  readonly #timeoutMs: number;

  constructor({ WEBHOOK_ALLOW_PRIVATE, WEBHOOK_TIMEOUT_SECONDS }: Settings, resolver?: Resolver) {
    this.#timeoutMs = WEBHOOK_TIMEOUT_SECONDS * 1000;
    this.#agent = guardedAgent({ allowsPrivate: WEBHOOK_ALLOW_PRIVATE, timeoutMs: this.#timeoutMs, resolver });
  }

  /** Never throws: a failure is an attempt with an error. */
  async send(endpoint: Endpoint, { eventId, type, timestamp, data }: Message): Promise<Sent> {
    const [time, startedAt] = [new Date().toISOString(), performance.now()];
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), this.#timeoutMs);
    const outcome = await this.#post(
      endpoint,
      eventId,
      JSON.stringify({ type, timestamp, data }),
      timeout.signal,
    ).catch((error: unknown) => ({
      status: null,
      error: timeout.signal.aborted ? `no reply within ${this.#timeoutMs / 1000} s` : causeOf(error),
    }));
    clearTimeout(timer);
    return { time, eventId, type, durationMs: Math.round(performance.now() - startedAt), ...outcome };
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #post(endpoint: Endpoint, id: string, body: string, signal: AbortSignal) {
    const reply = await request(endpoint.url, {
      dispatcher: this.#agent,
      method: "POST",
      body,
      signal,
      headers: {
        "content-type": "application/json",
        "user-agent": "bridgeflow",
        authorization: authorizationOf(endpoint.url),
        ...signed(endpoint, id, body),
      },
    });
    // The status is the answer. The body is read only so that the connection can be used again.
    await reply.body.dump({ limit: MOST_REPLY_BYTES }).catch(() => undefined);
    const status = reply.statusCode;
    return { status, error: complaintOf(status), retryAfterMs: retryAfter(reply.headers["retry-after"]) };
  }
}
