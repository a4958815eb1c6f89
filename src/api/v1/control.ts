import { z } from "zod";
import type { StreamKey } from "../../model/stream.js";
import { selectStreams } from "../../registry/selection.js";
import { Control } from "../../temporal/control.js";
import type { Context } from "../context.js";
import { route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { actorFields, streamFields } from "./operator.js";

const order = z.strictObject({ ...streamFields, ...actorFields });
type Order = z.infer<typeof order>;

const changed = z
  .array(z.object({ bridge: z.string(), chain: z.string() }))
  .describe("The streams that were not so already.");

function selected({ registry }: Context, { bridge, chain }: Pick<Order, "bridge" | "chain">): StreamKey[] {
  // Looked up first, because a name that is only a comma would select every bridge.
  return selectStreams(registry, [registry.bridge(bridge).name], chain);
}

const controlOf = ({ temporal, sql }: Context) => new Control(temporal, sql);

const pauseOutcome = z.object({
  changed,
  workflowsTold: z.boolean().describe("If not, Temporal is down. The change holds, and they see it within a minute."),
});

async function setPaused({ by, reason, ...typed }: Order, context: Context, isPaused: boolean) {
  const { changed, wereTold } = await controlOf(context).setPaused(selected(context, typed), isPaused, { by, reason });
  return { changed, workflowsTold: wereTold };
}

export const controlRoutes = [
  route({
    method: "post",
    path: "/v1/streams/pause",
    summary: "Pause a bridge's followers and backfills",
    admin: true,
    input: order,
    output: pauseOutcome,
    answer: (input, context) => setPaused(input, context, true),
  }),
  route({
    method: "post",
    path: "/v1/streams/resume",
    summary: "Resume them",
    admin: true,
    input: order,
    output: pauseOutcome,
    answer: (input, context) => setPaused(input, context, false),
  }),
  route({
    method: "post",
    path: "/v1/streams/stop",
    summary: "Stop following a bridge for good",
    description: "Its transfers stay. Only `bridgeflow follow`, with its name, starts it again.",
    admin: true,
    input: order,
    output: z.object({
      changed,
      cancelled: z.array(z.int()).describe("The numbers of its backfills."),
      goingOn: z.array(z.int()).describe("Those of backfills that read other bridges too."),
    }),
    answer({ by, reason, ...typed }, context) {
      const streams = selected(context, typed);
      return askTemporal(context, () => controlOf(context).stop(streams, { by, reason }));
    },
  }),
];
