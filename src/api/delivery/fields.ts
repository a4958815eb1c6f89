// What subscribers send and see. The CLI takes and shows the same.
import { z } from "zod";
import type { Changes } from "../../delivery/webhooks/webhooks.js";
import { unique } from "../../model/collections.js";
import { EVENT_TYPES, type FilterChanges } from "../../model/events.js";
import { DAY } from "../../model/time.js";
import type { Registry } from "../../registry/registry.js";
import { siteOf } from "../../runtime/secrets.js";
import type { Subscription } from "../../store/delivery/subscriptions.js";
import { dollars, flag, listOf, oneOf, text, wholeNumber } from "../fields.js";
import { isoTime } from "../v1/common.js";

const MOST_VALUES = 100;

const line = (most: number) =>
  text
    .trim()
    .min(1, "must not be blank")
    .max(most, `must have at most ${most} characters`)
    .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, "must have no control characters");

const list = <Item extends z.ZodType>(item: Item) =>
  listOf(item)
    .refine((values) => values.length <= MOST_VALUES, `must list at most ${MOST_VALUES} values`)
    .nullish();

export const filterFields = <const Types extends readonly string[]>(types: Types) => ({
  events: list(z.preprocess((value) => (typeof value === "string" ? value.trim() : value), oneOf(types))).describe(
    `By default ${EVENT_TYPES.join(", ")}.`,
  ),
  bridge: list(line(100)).describe("Names or slugs."),
  chain: list(line(100)).describe("Keys, names or aliases."),
  token: list(line(200)).describe("Addresses or symbols. Anyone can give a token any symbol."),
  address: list(line(200)).describe("Senders or recipients, in any case."),
  minUsd: dollars.nullish().describe("Inclusive. A transfer whose price is late is sent when it comes."),
});

/** A filter with the names that events use. An unknown bridge or chain is refused. */
export function filterOf(registry: Registry, typed: FilterChanges): FilterChanges {
  const each = (values: string[] | null | undefined, spell = (value: string) => value.toLowerCase()) =>
    values && unique(values.map(spell));
  return {
    events: each(typed.events),
    bridge: each(typed.bridge, (name) => registry.bridge(name).name),
    chain: each(typed.chain, (name) => registry.chain(name).key),
    token: each(typed.token),
    address: each(typed.address),
    minUsd: typed.minUsd,
  };
}

const URL_FORM = "must be an http:// or https:// URL";
const url = line(1000).pipe(z.url({ protocol: /^https?$/, error: URL_FORM }));

export const creation = z.strictObject({
  url: url.describe("It may hold a key, so it is never shown again."),
  description: line(200).nullish().describe("To tell it from others."),
  ...filterFields(EVENT_TYPES),
});

export const alteration = creation.partial().extend({ enabled: flag.optional() });

export const changesOf = (registry: Registry, typed: z.infer<typeof alteration>): Changes => ({
  url: typed.url,
  description: typed.description,
  enabled: typed.enabled,
  filter: filterOf(registry, typed),
});

export const overlapSeconds = wholeNumber(0, 7 * DAY)
  .default(DAY)
  .describe("For how long the old secret signs too. 0 for one that has leaked.");

const names = z.array(z.string()).nullable();

export const webhook = z.object({
  id: z.string(),
  site: z.string().describe("All that is shown of its URL."),
  description: z.string().nullable(),
  owner: z.string().nullable().describe("A wallet's address, or null for the operator."),
  state: z.enum(["active", "retrying", "disabled"]),
  failure: z.string().nullable().describe("Why bridgeflow disabled it."),
  nextRetryAt: isoTime.nullable(),
  createdAt: isoTime,
  disabledAt: isoTime.nullable(),
  events: z.array(z.string()),
  bridge: names,
  chain: names,
  token: names,
  address: names,
  minUsd: z.string().nullable(),
});

export function webhookOf(subscription: Subscription): z.infer<typeof webhook> {
  const { id, description, owner, failure, disabledAt, filter, place } = subscription;
  const dues = disabledAt ? [] : place.owed.flatMap(({ retry }) => retry?.dueAt ?? []);
  const isRetrying = dues.length > 0;
  return {
    id,
    site: siteOf(subscription.url),
    description,
    owner,
    state: disabledAt ? "disabled" : isRetrying ? "retrying" : "active",
    failure,
    nextRetryAt: isRetrying ? new Date(Math.max(Math.min(...dues), place.quietUntil ?? 0)).toISOString() : null,
    createdAt: subscription.createdAt.toISOString(),
    disabledAt: disabledAt?.toISOString() ?? null,
    events: filter.events ?? [...EVENT_TYPES],
    bridge: filter.bridge ?? null,
    chain: filter.chain ?? null,
    token: filter.token ?? null,
    address: filter.address ?? null,
    minUsd: filter.minUsd ?? null,
  };
}
