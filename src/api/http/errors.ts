import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { Expired, Fault, InputError, messageOf, NotFound } from "../../model/fault.js";
import { log, warnOnce } from "../../runtime/log.js";
import { explain, redact } from "../../runtime/secrets.js";
import { isOutage, isTimeout } from "../../store/reads/pool.js";
import type { Headers } from "./route.js";

export const errorShape = z.object({
  error: z.string().describe("The status in words, such as `bad_request`."),
  message: z.string().describe("The cause, and what to do about it."),
});

/** A refusal whose message is for the caller. */
export class HttpError extends Error {
  override name = "HttpError";

  constructor(
    readonly status: number,
    message: string,
    readonly headers: Headers = {},
  ) {
    super(message);
  }

  get body(): z.infer<typeof errorShape> {
    return { error: String(STATUS_CODES[this.status]).toLowerCase().replaceAll(" ", "_"), message: this.message };
  }
}

export const tooSlow = () => new HttpError(504, "The query took too long. Ask for a shorter window, or filter it.");

/** What the caller is told of an error. Only messages that were written for people get through. */
export function refusalFor(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof NotFound) return new HttpError(404, error.message);
  if (error instanceof Expired) return new HttpError(410, error.message);
  if (error instanceof InputError) return new HttpError(400, error.message);
  if (error instanceof Fault) return new HttpError(503, error.message);
  if (error instanceof URIError) return new HttpError(400, "The path has a broken percent-escape. Encode it as UTF-8.");
  // Express's body parser marks the errors that are the caller's.
  const { expose, status } = error as { expose?: boolean; status?: number };
  if (expose && status) return new HttpError(status, `The body cannot be read as JSON: ${messageOf(error)}.`);
  if (isTimeout(error)) return tooSlow();
  if (isOutage(error)) {
    warnOnce("api", { error: explain(error) }, "The database does not answer");
    return new HttpError(503, "The database does not answer. Try again shortly.", { "retry-after": "1" });
  }
  log.error({ error: explain(error), stack: redact(String((error as Error).stack)) }, "A request failed");
  return new HttpError(500, "bridgeflow failed to answer. Its log has the cause.");
}
