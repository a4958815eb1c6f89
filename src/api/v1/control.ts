import { z } from "zod";
import { unitOf } from "../../kit/bridge.js";
import { InputError } from "../../model/fault.js";
import { type Bound, checkBounds, type StreamKey } from "../../model/stream.js";
import { now } from "../../model/time.js";
import { selectStreams } from "../../registry/selection.js";
import type { Pause } from "../../store/control.js";
import { Control } from "../../temporal/control.js";
import type { Context } from "../context.js";
import { flag, wholeNumber } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { route } from "../http/route.js";
import { askTemporal } from "../temporal.js";
import { windowOf } from "./common.js";

const text = z.string("must be text");
const time = z.union([text, z.int().transform(String)], "must be a time").optional();
const block = wholeNumber(0, Number.MAX_SAFE_INTEGER - 1, "must be a block's number").optional();

const selection = z.strictObject({
  bridge: text.describe("Its name or slug."),
  chain: text.optional().describe("By default all of the bridge's chains."),
});
const streamKey = z.object({ bridge: z.string(), chain: z.string() });
const backfillId = z.string().describe("Also its workflow's id in Temporal.");

function selected({ registry }: Context, { bridge, chain }: z.infer<typeof selection>): StreamKey[] {
  // Looked up first, because a name that is only a comma would select every bridge.
  return selectStreams(registry, [registry.bridge(bridge).name], chain);
}

const controlOf = ({ temporal, sql }: Context) => new Control(temporal, sql);

const pauseOutcome = z.object({
  changed: z.array(streamKey).describe("The streams that were not so already."),
  workflowsTold: z.boolean().describe("If not, Temporal is down. The change holds, and they see it within a minute."),
});

async function setPause(context: Context, typed: z.infer<typeof selection>, pause: Pause | undefined) {
  const { changed, wereTold } = await controlOf(context).setPause(selected(context, typed), pause);
  return { changed, workflowsTold: wereTold };
}

const order = selection.extend({
  from: time.describe("Inclusive. ISO 8601, Unix seconds, or an age such as `7d`."),
  to: time.describe("Exclusive."),
  fromBlock: block,
  toBlock: block.describe("Inclusive."),
  reindex: flag.default(false).describe("Reads covered blocks again, and mends what differs."),
});

function boundsOf({ from, to, fromBlock, toBlock }: z.infer<typeof order>, streams: StreamKey[]): [Bound, Bound] {
  if (from && to && fromBlock === undefined && toBlock === undefined) {
    const window = windowOf({ from, to });
    if (window.from >= Math.min(window.to, now())) throw new InputError("from must be before to, and in the past.");
    return [{ time: window.from }, { time: window.to }];
  }
  if (from || to || fromBlock === undefined || toBlock === undefined) {
    throw new InputError("Give either from and to, or fromBlock and toBlock.");
  }
  if (streams.length > 1) throw new InputError("Blocks belong to one chain. Name it with chain, or give times.");
  if (fromBlock > toBlock) throw new InputError("fromBlock is after toBlock. Swap them.");
  return [{ block: fromBlock }, { block: toBlock }];
}

export const controlRoutes = [
  route({
    method: "post",
    path: "/v1/streams/pause",
    summary: "Pause a bridge's followers and backfills",
    admin: true,
    input: selection.extend({ by: text.default("the API").describe("Who, for `status`."), reason: text.optional() }),
    output: pauseOutcome,
    answer: ({ by, reason, ...typed }, context) => setPause(context, typed, { by, reason }),
  }),
  route({
    method: "post",
    path: "/v1/streams/resume",
    summary: "Resume them",
    admin: true,
    input: selection,
    output: pauseOutcome,
    answer: (typed, context) => setPause(context, typed, undefined),
  }),
  route({
    method: "post",
    path: "/v1/backfills",
    summary: "Start a backfill on each chosen chain",
    description: "By times or by blocks. If the same backfill is running, it is left as it is and returned.",
    admin: true,
    status: 202,
    input: order,
    output: z.object({ data: z.array(streamKey.extend({ id: backfillId })) }),
    async answer(input, context) {
      const streams = selected(context, input);
      const [from, to] = boundsOf(input, streams);
      for (const { bridge, chain } of streams) checkBounds(unitOf(context.registry.bridge(bridge), chain), from, to);
      const start = async (stream: StreamKey) => {
        const { workflowId } = await controlOf(context).backfill({ stream, from, to, reindex: input.reindex });
        return { id: workflowId, ...stream };
      };
      return { data: await askTemporal(context, () => Promise.all(streams.map(start))) };
    },
  }),
  route({
    path: "/v1/backfills",
    summary: "A bridge's running backfills",
    admin: true,
    input: selection,
    output: z.object({ data: z.array(z.object({ id: backfillId })) }),
    async answer(typed, context) {
      const streams = selected(context, typed);
      const ids = await askTemporal(context, () => controlOf(context).running(streams, ["backfill"]));
      return { data: ids.map((id) => ({ id })) };
    },
  }),
  route({
    method: "delete",
    path: "/v1/backfills",
    summary: "Cancel a backfill",
    description: "What it has stored stays.",
    admin: true,
    status: 202,
    input: z.strictObject({
      id: backfillId.startsWith("backfill/", "must be a backfill's, which starts with backfill/"),
    }),
    output: z.object({ id: backfillId }),
    async answer({ id }, context) {
      if (await askTemporal(context, () => controlOf(context).cancel(id))) return { id };
      throw new HttpError(404, `No backfill ${id} is running. GET /v1/backfills lists those that are.`);
    },
  }),
];
