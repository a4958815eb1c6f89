import { z } from "zod";
import type { StreamKey } from "../../model/stream.js";
import { selectStreams } from "../../registry/selection.js";
import { Control } from "../../temporal/control.js";
import type { Context } from "../context.js";
import { route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { backfillRoutes } from "./backfills.js";

const text = z.string("must be text");

const selection = z.strictObject({
  bridge: text.describe("Its name or slug."),
  chain: text.optional().describe("By default all of the bridge's chains."),
});
const streamKey = z.object({ bridge: z.string(), chain: z.string() });
const signed = selection.extend({
  by: text.default("the API").describe("Who, for the record."),
  reason: text.optional(),
});

function selected({ registry }: Context, { bridge, chain }: z.infer<typeof selection>): StreamKey[] {
  // Looked up first, because a name that is only a comma would select every bridge.
  return selectStreams(registry, [registry.bridge(bridge).name], chain);
}

const controlOf = ({ temporal, sql }: Context) => new Control(temporal, sql);

const pauseOutcome = z.object({
  changed: z.array(streamKey).describe("The streams that were not so already."),
  workflowsTold: z.boolean().describe("If not, Temporal is down. The change holds, and they see it within a minute."),
});

async function setPaused({ by, reason, ...typed }: z.infer<typeof signed>, context: Context, isPaused: boolean) {
  const { changed, wereTold } = await controlOf(context).setPaused(selected(context, typed), isPaused, { by, reason });
  return { changed, workflowsTold: wereTold };
}

export const controlRoutes = [
  route({
    method: "post",
    path: "/v1/streams/pause",
    summary: "Pause a bridge's followers and backfills",
    admin: true,
    input: signed,
    output: pauseOutcome,
    answer: (input, context) => setPaused(input, context, true),
  }),
  route({
    method: "post",
    path: "/v1/streams/resume",
    summary: "Resume them",
    admin: true,
    input: signed,
    output: pauseOutcome,
    answer: (input, context) => setPaused(input, context, false),
  }),
  route({
    method: "post",
    path: "/v1/streams/stop",
    summary: "Stop following a bridge for good",
    description: "Its transfers stay. Only `bridgeflow follow`, with its name, starts it again.",
    admin: true,
    input: signed,
    output: z.object({
      changed: z.array(streamKey).describe("The streams that were not so already."),
      cancelled: z.array(z.int()).describe("The numbers of its backfills."),
      goingOn: z.array(z.int()).describe("Those of backfills that read other bridges too."),
    }),
    answer({ by, reason, ...typed }, context) {
      const streams = selected(context, typed);
      return askTemporal(context, () => controlOf(context).stop(streams, { by, reason }));
    },
  }),
  ...backfillRoutes,
];
