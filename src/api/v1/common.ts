// What the routes under /v1 share: their filters, their pages and their way of writing things.
import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { HOUR, hourOf, isoOf, now, type Window } from "../../model/time.js";
import { parseTime } from "../../runtime/times.js";
import { tokensNamed } from "../../store/reads/tokens.js";
import type { Context } from "../context.js";
import { END_OF_TIME, listOf, TIME_FORMS, wholeNumber } from "../fields.js";
import type { Stream } from "../snapshot.js";

export const isoTime = z.iso.datetime();
export const decimal = z.string().describe("An exact decimal.");

export const limit = (usual: number, most: number) => wholeNumber(1, most).default(usual);

export const page = <Item extends z.ZodType>(item: Item) =>
  z.object({ data: z.array(item), nextCursor: z.string().nullable().describe("Null on the last page.") });

export const sums = z.object({
  usd: decimal,
  transfers: z.int(),
  unpriced: z.int().describe("How many of the transfers have no USD value, and so add nothing to `usd`."),
  amount: z.string().optional().describe("In base units, for a single token."),
});

export const chainList = (description: string) => listOf(z.string()).optional().describe(description);

export const streamFilters = {
  bridge: listOf(z.string()).optional().describe("Names or slugs."),
  chain: chainList("Keys, names or aliases of the chains where it was observed."),
};

export const filters = {
  ...streamFilters,
  token: listOf(z.string()).optional().describe("Addresses or symbols. Anyone can give a token any symbol."),
};

export const timeFilters = (start: string) => ({
  from: z.string().optional().describe(`Inclusive. ${TIME_FORMS} By default ${start}.`),
  to: z.string().optional().describe("Exclusive."),
});

interface Times {
  from?: string;
  to?: string;
}

function timeOf(typed: string, at: number): number {
  // A "+" that was not escaped in the URL arrives as a space.
  return Math.min(END_OF_TIME, parseTime(typed.replace(/(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$/, "$1+$2"), at));
}

function checked(window: Window): Window {
  if (window.from <= window.to) return window;
  throw new InputError(`from (${isoOf(window.from)}) is after to (${isoOf(window.to)}). Swap them.`);
}

export const windowOf = ({ from, to }: Times): Window =>
  checked({ from: from ? timeOf(from, now()) : 0, to: to ? timeOf(to, now()) : END_OF_TIME });

/** The window, widened to whole periods. Ages count from the running hour's edges, so it holds for that hour. */
export function periodsOf({ from, to }: Times, period: number, usualCount: number): Window {
  const hour = hourOf(now());
  const end = timeOf(to ?? "now", hour + HOUR);
  const start = from ? timeOf(from, hour) : undefined;
  if (to && start) checked({ from: start, to: end });
  const last = Math.ceil(end / period) * period;
  return { from: start === undefined ? Math.max(0, last - usualCount * period) : start - (start % period), to: last };
}

type Filters = z.infer<z.ZodObject<typeof filters>>;

// An unknown bridge or chain is refused, not answered with nothing.
export const bridgeNames = ({ registry }: Context, typed: string[] | undefined) =>
  typed?.map((spelling) => registry.bridge(spelling).name);
export const chainKeys = ({ registry }: Context, typed: string[] | undefined) =>
  typed?.map((spelling) => registry.chain(spelling).key);

/** A test for the bridges and chains that were asked for. */
export function wanted(context: Context, { bridge, chain }: Filters) {
  const [bridges, chains] = [bridgeNames(context, bridge), chainKeys(context, chain)];
  return (bridge: string, chain: string) => (bridges?.includes(bridge) ?? true) && (chains?.includes(chain) ?? true);
}

export async function scopeOf(context: Context, input: Filters): Promise<{ streams: Stream[]; tokenIds?: number[] }> {
  const isWanted = wanted(context, input);
  const streams = (await context.snapshots.current()).streams.filter(({ bridge, chain }) =>
    isWanted(bridge.name, chain),
  );
  if (!input.token) return { streams };
  const tokens = await tokensNamed(context.sql, input.token);
  const chains = new Set(tokens.map(({ chain }) => chain));
  return { streams: streams.filter(({ chain }) => chains.has(chain)), tokenIds: tokens.map(({ id }) => id) };
}
