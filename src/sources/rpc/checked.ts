import type { z } from "zod";
import type { Call } from "./endpoint.js";
import type { Line } from "./pool.js";
import { Refusal } from "./refusals.js";

/** A reply of the wrong shape is the endpoint's failure, and never an empty answer. */
export function checked<T>(outcome: unknown, shape: z.ZodType<T>, { endpoint }: Line): T | Refusal {
  if (outcome instanceof Refusal) return outcome;
  const { success, data, error } = shape.safeParse(outcome);
  if (success) return data;
  return endpoint.refusal("unknown", `its reply has the wrong shape at "${error.issues[0]?.path.join(".") ?? ""}"`);
}

export function accepted<T>(verdict: T | Refusal): T {
  if (verdict instanceof Refusal) throw verdict;
  return verdict;
}

/** One call's result. It throws a `Refusal` for anything else. */
export const askFor = async <T>(line: Line, call: Call, shape: z.ZodType<T>): Promise<T> =>
  accepted(checked((await line.send([call]))[0], shape, line));

/** Turns an endpoint's "there is no such thing" into undefined, as in `askFor(…).catch(unlessMissing)`. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof Refusal && error.reason === "no-block") return undefined;
  throw error;
}
