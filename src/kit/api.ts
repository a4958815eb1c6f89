import { z } from "zod";
import type { ChainKey } from "../model/chains.js";
import type { Window } from "../model/time.js";
import { E8 } from "../model/value.js";
import type { Movement } from "./rules.js";

export { z };
export { DAY, HOUR, isoOf, MINUTE } from "../model/time.js";

/** One end of a record: what happened on one chain. */
export interface Leg extends Omit<Movement, "amount"> {
  chain: string;
  isDeposit: boolean;
  txHash: string;
  /** By default the record's. */
  time?: number;
  /** In the token's base units. Where the API gives only dollars, leave it out and give `usd`. */
  amount?: bigint;
}

/** A leg that cannot be made out. It is quarantined on its chain. */
export interface UnreadableLeg {
  chain: string;
  error: string;
}

export type Query = Readonly<Record<string, string | number | undefined>>;

export type Paging =
  /** The page's `next` goes in this parameter. */
  | { by: "cursor"; parameter: string }
  /** The count of the records so far goes in this parameter. */
  | { by: "offset"; parameter: string }
  /** Records come oldest first, and the window's start moves up to the last of them. */
  | { by: "time"; pageSize: number };

interface ApiFacts<Item> {
  /** In capitals. `<name>_API`, `<name>_API_KEY` and `<name>_API_RATE` are its settings. */
  name: string;
  /** Absent where there is no URL that is open to all. */
  url?: string;
  path: string;
  key?: { header: string; isOptional?: boolean };
  requestsAMinute: number;
  /** A record of this age, in seconds, is read for the last time. */
  settlesAfter: number;
  /** A reply that does not fit is a failure. */
  page: z.ZodType<{ records: Item[]; next?: string | null }>;
  /** Neither may ever change. `time` is the one by which the API filters or sorts. */
  identify: (record: Item) => { id: string; time: number };
  /** As the record stands now. */
  legs: (record: Item) => readonly (Leg | UnreadableLeg | false | undefined)[];
}

/** An API that takes a window of time. */
export interface WindowedApi<Item = never> extends ApiFacts<Item> {
  /** Seconds to ask for at once. A window is the most that a crash loses. */
  window: number;
  query: (window: Window) => Query;
  paging: Paging;
}

/** An API that takes no times, and lists its records newest first. */
export interface FeedApi<Item = never> extends ApiFacts<Item> {
  query: Query;
  paging: Extract<Paging, { by: "cursor" }>;
}

export type Api<Item = unknown> = WindowedApi<Item> | FeedApi<Item>;

/** A chain's transfers come from the protocol's API. */
export interface ApiWatch {
  kind: "api";
  chain: ChainKey;
  api: Api;
}

/** Gives the bridge a stream on each of these chains. One walk of the API serves them all. */
export const fromApi = <Item>(chains: readonly ChainKey[], api: Api<Item>): ApiWatch[] =>
  chains.map((chain) => ({ kind: "api", chain, api: api as Api }));

/** ISO text, Unix seconds or milliseconds, as seconds. Text without a zone is UTC. */
export const instant = z
  .union([z.number(), z.string()])
  .transform((given) => {
    const number = Number(given);
    if (!Number.isNaN(number)) return Math.floor(number < 1e11 ? number : number / 1000);
    return Math.floor(Date.parse(String(given).replace(/(:\d\d:\d\d(\.\d+)?)$/, "$1Z")) / 1000);
  })
  .pipe(z.int("must be a time").min(1e9, "must be a time").max(1e10, "must be a time"));

/** A whole number that is not negative. As a JSON number, it must be small enough to have kept all its digits. */
export const baseUnits = z.union([z.string().regex(/^\d{1,78}$/), z.int().nonnegative()]).transform(BigInt);

/** Dollars, as a number or as text, in hundred-millionths. */
export const dollars = z
  .union([z.number(), z.string().transform(Number)])
  .pipe(z.number().nonnegative())
  .transform((usd) => BigInt(Math.round(usd * E8)));
