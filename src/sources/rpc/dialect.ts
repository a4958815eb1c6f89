import type { Reason } from "./refusals.js";

/** How a family's endpoints differ from an EVM node's. */
export interface Dialect {
  /** Its error texts, in lower case. The first match wins; those for rates, quotas and keys need no listing. */
  texts?: readonly (readonly [Reason, RegExp])[];
  /** What its JSON-RPC error codes and HTTP statuses mean, where no text fits. */
  codes?: Readonly<Partial<Record<number, Reason>>>;
  /** The most JSON-RPC calls in one request. Plain HTTP always goes one at a time. */
  mostBatch?: number;
  /** The most calls a second, where the service states a limit. */
  mostRate?: number;
  /** The error in a plain reply with status 200, if there is one. */
  errorIn?: (body: unknown) => unknown;
  /** Rewrites a reply before it is parsed, as for numbers too large for a double. */
  prepare?: (text: string) => string;
  /** Sent with every request. */
  headers?: Readonly<Record<string, string>>;
  /** The setting that lists the endpoints, if it is not the chain's `_RPC`. */
  setting?: string;
}
