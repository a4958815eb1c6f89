import { unreachable } from "../temporal/client.js";
import type { Context } from "./context.js";

const DEADLINE_MS = 5000;

/** Gives calls to Temporal a deadline, for a server that accepts connections and then says nothing. */
export const askTemporal = <T>({ temporal }: Context, calls: () => Promise<T>): Promise<T> =>
  temporal.withDeadline(Date.now() + DEADLINE_MS, calls).catch((error: unknown) => {
    throw unreachable((error as Error).cause ?? error);
  });
