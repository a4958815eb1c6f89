import { z } from "zod";
import { alteration, changesOf, overlapSeconds, webhookOf } from "../../api/delivery/fields.js";
import { type Changes, Webhooks } from "../../delivery/webhooks/webhooks.js";
import { InputError } from "../../model/fault.js";
import { isoOf } from "../../model/time.js";
import type { Registry } from "../../registry/registry.js";
import type { Subscription } from "../../store/delivery/subscriptions.js";
import { optionFor } from "../arguments.js";
import { loadSettings, loadSetup, openDatabase } from "../context.js";
import { printJson, table } from "../output.js";

type Options<More = Partial<Record<string, string>>> = More & Output;

interface Output {
  json?: true;
}

/** Needs only PostgreSQL. */
async function open(settings = loadSettings()): Promise<Webhooks> {
  return new Webhooks(await openDatabase(settings), settings);
}

function checked<T>(shape: z.ZodType<T>, options: object): T {
  const { success, data, error } = shape.safeParse(options);
  if (success) return data;
  const nameOf = (field: unknown) => (field === "url" ? "The URL" : optionFor(String(field)));
  throw new InputError(error.issues.map(({ path, message }) => `${nameOf(path[0])} ${message}.`).join(" "));
}

function changesIn(registry: Registry, options: object): Changes {
  const given = Object.entries<unknown>({ ...options }).filter(([name]) => name !== "json");
  const typed = Object.fromEntries(given.map(([name, value]) => [name, value === "" ? null : value]));
  return changesOf(registry, checked(alteration, typed));
}

const print = ({ json }: Output, data: unknown, text: string) => (json ? printJson(data) : console.log(text));

function tableOf(subscriptions: readonly Subscription[]): string {
  const rows = subscriptions.map((subscription) => {
    const { id, site, state, owner, description, failure, nextRetryAt } = webhookOf(subscription);
    const filter = Object.entries(subscription.filter).map(([name, value]) => `${name}=${String(value)}`);
    const trouble = failure ?? (nextRetryAt && `next try at ${nextRetryAt}`);
    return [id, site, state, owner ?? "operator", filter.join(" ") || "all", description, trouble];
  });
  return table(["ID", "SITE", "STATE", "OWNER", "FILTER", "DESCRIPTION", "TROUBLE"], rows);
}

const show = (options: Output, subscription: Subscription) =>
  print(options, webhookOf(subscription), tableOf([subscription]));

const showSecret = (options: Output, subscription: Subscription) =>
  print(
    options,
    { ...webhookOf(subscription), secret: subscription.secret },
    `${tableOf([subscription])}\n\nIts secret, which is not shown again: ${subscription.secret}`,
  );

const setEnabled = (enabled: boolean) => async (id: string, options: Output) =>
  show(options, await (await open()).change(id.trim(), { enabled }));

export const commands = {
  create: async (typedUrl: string, options: Options) => {
    if (!typedUrl.trim()) throw new InputError("The URL is empty. Give the one that events should be sent to.");
    const { settings, registry } = await loadSetup();
    const { url = "", ...changes } = changesIn(registry, { ...options, url: typedUrl });
    showSecret(options, await (await open(settings)).create({ ...changes, url }));
  },

  list: async (options: Output) => {
    const all = await (await open()).list();
    const none = "There are no webhooks. Add one with `bridgeflow webhooks create <url>`.";
    print(options, all.map(webhookOf), all.length > 0 ? tableOf(all) : none);
  },

  change: async (id: string, options: Options) => {
    const { settings, registry } = await loadSetup();
    show(options, await (await open(settings)).change(id.trim(), changesIn(registry, options)));
  },

  enable: setEnabled(true),
  disable: setEnabled(false),

  delete: async (id: string, options: Output) => {
    await (await open()).delete(id.trim());
    print(options, { id }, `Deleted ${id}.`);
  },

  test: async (id: string, options: Output) => {
    const attempt = await (await open()).test(id.trim());
    print(options, attempt, attempt.error ? `Failed: ${attempt.error}` : `Accepted in ${attempt.durationMs} ms.`);
    return attempt.error ? 1 : 0;
  },

  rotate: async (id: string, options: Output) => {
    const typed = checked(z.object({ overlapSeconds }), options);
    showSecret(options, await (await open()).rotate(id.trim(), typed.overlapSeconds));
  },

  attempts: async (id: string, options: Options<{ failed?: true; limit: number }>) => {
    const attempts = await (await open()).attempts(id.trim(), options);
    const rows = attempts.map((each) => [
      each.time,
      each.eventId,
      each.type,
      each.durationMs,
      each.error ?? "accepted",
    ]);
    print(options, attempts, table(["TIME", "EVENT", "TYPE", "MS", "RESULT"], rows));
  },

  replay: async (id: string, options: Options<{ from: number; skip?: true }>) => {
    const subscription = await (await open()).replay(id.trim(), options.from, options.skip);
    const when = subscription.disabledAt ? " once it is enabled" : "";
    print(options, webhookOf(subscription), `${id} gets the events since ${isoOf(options.from)} again${when}.`);
  },
};
