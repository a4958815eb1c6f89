import { z } from "zod";
import { Webhooks } from "../../delivery/webhooks/webhooks.js";
import { parseTime } from "../../runtime/times.js";
import type { Subscription } from "../../store/delivery/subscriptions.js";
import type { Context } from "../context.js";
import { cursorField, pageOf } from "../cursor.js";
import { bigRowId, flag, TIME_FORMS, typedTime } from "../fields.js";
import { Capacity } from "../http/load.js";
import { nothing, type Route, route } from "../http/route.js";
import { isoTime, limit, page } from "../v1/common.js";
import { alteration, changesOf, creation, overlapSeconds, webhook, webhookOf } from "./fields.js";
import { operatorOrWallet } from "./sign-in.js";

/** A route for the operator or a wallet, which answers from the caller's webhooks. */
const owned = <Input extends z.ZodObject, Output extends z.ZodType>(
  declared: Omit<Route<Input, Output>, "answer">,
  answer: (webhooks: Webhooks, input: z.output<Input>, context: Context) => Promise<z.input<Output>>,
) =>
  route({
    ...declared,
    authorize: operatorOrWallet,
    answer: (input, context, { caller }) => answer(new Webhooks(context.sql, context.settings, caller), input, context),
  });

const one = z.strictObject({ id: z.string() });
const withSecret = webhook.extend({ secret: z.string().describe("Shown only here.") });
const withSecretOf = (subscription: Subscription) => ({ ...webhookOf(subscription), secret: subscription.secret });

const attempt = z.object({
  time: isoTime,
  eventId: z.string().describe("Its `webhook-id` header."),
  type: z.string(),
  durationMs: z.int(),
  status: z.int().nullable().describe("Null if there was no reply."),
  error: z.string().nullable().describe("Null for a success."),
});

/** Tests of endpoints that hang must not take the places of other requests. */
const tests = new Capacity(16, "tests");

export const webhookRoutes = [
  owned(
    {
      method: "post",
      path: "/v1/webhooks",
      summary: "Subscribe a URL to the events from now on",
      status: 201,
      input: creation,
      output: withSecret,
    },
    async (webhooks, input, { registry }) =>
      withSecretOf(await webhooks.create({ ...changesOf(registry, input), url: input.url })),
  ),
  owned(
    { path: "/v1/webhooks", summary: "Your webhooks", input: nothing, output: z.object({ data: z.array(webhook) }) },
    async (webhooks) => ({ data: (await webhooks.list()).map(webhookOf) }),
  ),
  owned({ path: "/v1/webhooks/:id", summary: "One webhook", input: one, output: webhook }, async (webhooks, { id }) =>
    webhookOf(await webhooks.get(id)),
  ),
  owned(
    {
      method: "patch",
      path: "/v1/webhooks/:id",
      summary: "Change, disable or enable it",
      description: "What is left out stays, and null lifts a filter. Once enabled, it gets all that it has missed.",
      input: alteration.extend(one.shape),
      output: webhook,
    },
    async (webhooks, input, { registry }) => webhookOf(await webhooks.change(input.id, changesOf(registry, input))),
  ),
  owned(
    { method: "delete", path: "/v1/webhooks/:id", summary: "Delete it", input: one, output: one },
    async (webhooks, { id }) => webhooks.delete(id).then(() => ({ id })),
  ),
  owned(
    { method: "post", path: "/v1/webhooks/:id/test", summary: "Send it a `webhook.test`", input: one, output: attempt },
    (webhooks, { id }) => tests.run(() => webhooks.test(id)),
  ),
  owned(
    {
      method: "post",
      path: "/v1/webhooks/:id/rotate",
      summary: "Give it a new secret",
      input: one.extend({ overlapSeconds }),
      output: withSecret,
    },
    async (webhooks, { id, overlapSeconds }) => withSecretOf(await webhooks.rotate(id, overlapSeconds)),
  ),
  owned(
    {
      method: "post",
      path: "/v1/webhooks/:id/replay",
      summary: "Send it the events since a time again",
      status: 202,
      input: one.extend({
        from: typedTime.describe(TIME_FORMS),
        skip: flag.default(false).describe("Gives up the older events that it has not accepted."),
      }),
      output: webhook,
    },
    async (webhooks, { id, from, skip }) => webhookOf(await webhooks.replay(id, parseTime(from), skip)),
  ),
  owned(
    {
      path: "/v1/webhooks/:id/attempts",
      summary: "Its attempts, newest first",
      input: one.extend({
        failed: flag.optional().describe("Only failures, or only successes."),
        limit: limit(100, 1000),
        cursor: cursorField(bigRowId),
      }),
      output: page(attempt.extend({ id: z.string() })),
    },
    async (webhooks, { id, failed, limit, cursor }) => {
      const found = await webhooks.attempts(id, { failed, before: cursor, limit: limit + 1 });
      const { rows, next } = pageOf(found, limit, (row) => row.id);
      return { data: rows, nextCursor: next ?? null };
    },
  ),
];
