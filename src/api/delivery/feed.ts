import type { Request } from "express";
import { z } from "zod";
import { EVENT_TYPES, mergeFilter } from "../../model/events.js";
import { InputError } from "../../model/fault.js";
import type { Context } from "../context.js";
import { wholeNumber } from "../fields.js";
import { bearerOf, isToken, unauthorized } from "../http/admin.js";
import { Live, route } from "../http/route.js";
import { VOLUME_UPDATED } from "./feeds.js";
import { filterFields, filterOf } from "./fields.js";
import { openLine } from "./lines.js";

const eventId = wholeNumber(0, Number.MAX_SAFE_INTEGER, "must be the id of a message from this feed").optional();

function checkToken(request: Request, { settings: { FEED_TOKEN, ADMIN_TOKEN } }: Context): undefined {
  const { accessToken } = request.query;
  const offered = typeof accessToken === "string" ? accessToken.trim() : bearerOf(request);
  if (!FEED_TOKEN || isToken(offered, FEED_TOKEN) || isToken(bearerOf(request), ADMIN_TOKEN)) return;
  throw unauthorized('Send FEED_TOKEN as "Authorization: Bearer <token>", or as the parameter accessToken.');
}

function lastEventId(request: Request): number | undefined {
  const { success, data } = eventId.safeParse(request.get("last-event-id") || undefined);
  if (!success) throw new InputError("Last-Event-ID must be the id of a message from this feed.");
  return data;
}

export const feedRoute = route({
  path: "/v1/feed",
  summary: "Events as they happen, by server-sent events or WebSocket",
  description:
    "Each message is `{id, type, timestamp, data}`. It needs a token only if FEED_TOKEN is set. " +
    `Name \`${VOLUME_UPDATED}\` in \`events\` to get today's totals whenever they change.`,
  mediaType: "text/event-stream",
  // All clients come back at once after a restart, and a browser that is refused does not try again.
  vital: true,
  authorize: checkToken,
  input: z.strictObject({
    ...filterFields([...EVENT_TYPES, VOLUME_UPDATED]),
    after: eventId.describe("The last id that you had. The header Last-Event-ID goes before it. By default, from now."),
    accessToken: z.string().optional().describe("FEED_TOKEN, for browsers, which cannot send a header."),
  }),
  output: z.string(),
  async answer(input, { registry, feeds }, { request }) {
    const filter = mergeFilter({}, filterOf(registry, input));
    const cursor = await feeds.admit(lastEventId(request) ?? input.after);
    return new Live((response) =>
      openLine(request, response, (line) => void feeds.serve(line, request.socket, filter, cursor)),
    );
  },
});
