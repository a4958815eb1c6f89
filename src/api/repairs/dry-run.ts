import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { z } from "zod";
import type { DryOrder, DryRun } from "../../model/dry-run.js";
import { InputError } from "../../model/fault.js";
import type { BackfillRequest } from "../../model/orders.js";
import type { Bound } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { DAY } from "../../model/time.js";
import { backfillsFor } from "../../registry/backfills.js";
import type { Settings } from "../../runtime/settings.js";
import { text } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { Capacity } from "../http/load.js";
import { route } from "../http/route.js";
import { decimal } from "../v1/common.js";
import { rangeFields, withTimes } from "../v1/operator.js";

export interface Job {
  settings: Settings;
  order: DryOrder;
}
export type Message = { report: DryRun; isLast?: boolean } | { refusal: string };

const MOST_DAYS = 7;
const MOST_BLOCKS = 1_000_000;
const MOST_SECONDS = 25;
const MOST = `${MOST_DAYS} days or ${counted(MOST_BLOCKS, "block")}`;
const USE_THE_CLI = "Give a shorter range, or run `bridgeflow backfill --reindex --dry-run`, which has no limit.";

const threads = new Capacity(2, "dry runs");

function isTooLong(from: Bound, to: Bound): boolean {
  if ("block" in from && "block" in to) return to.block - from.block >= MOST_BLOCKS;
  // A second's grace, for an age that was worked out just before "now".
  if ("time" in from && "time" in to) return to.time - from.time > MOST_DAYS * DAY + 1;
  throw new InputError("Give either from and to, or fromBlock and toBlock.");
}

async function inThread(job: Job): Promise<DryRun> {
  const thread = new Worker(new URL("./dry-run-thread.js", import.meta.url), { workerData: job });
  const signal = AbortSignal.timeout(MOST_SECONDS * 1000);
  let partial: DryRun | undefined;
  try {
    for await (const [message] of on(thread, "message", { signal }) as AsyncIterable<[Message]>) {
      if ("refusal" in message) throw new InputError(message.refusal);
      if (message.isLast) return message.report;
      partial = message.report;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    void thread.terminate();
  }
  const error = `its ${MOST_SECONDS} s were up. ${USE_THE_CLI}`;
  if (!partial) throw new HttpError(504, `Nothing had been read when ${error}`);
  return { ...partial, error };
}

const textOrNull = z.string().nullable();
const example = z
  .object({
    ...{ direction: z.enum(["deposit", "withdrawal"]), token: z.string(), amount: z.string(), usd: decimal.nullable() },
    ...{ from: textOrNull, to: textOrNull, farChain: textOrNull, messageKey: textOrNull, countsAs: z.int() },
  })
  .nullable();
const sums = z
  .object({ transfers: z.int(), unpriced: z.int(), depositUsd: decimal, withdrawalUsd: decimal, quarantined: z.int() })
  .describe("Over the range that was read, withheld transfers too.");

export const dryRunRoute = route({
  method: "post",
  path: "/v1/dry-runs",
  summary: "What a reindex of one stream would change",
  description:
    "It reads with the adapter as it is on this server's disk now, and stores nothing. " +
    `It takes up to ${MOST}, and after ${MOST_SECONDS} s answers with what it has read.`,
  admin: true,
  input: z.strictObject({ ...rangeFields("By default now, with `from`."), chain: text }),
  output: z.object({
    ...{ bridge: z.string(), chain: z.string(), unit: z.enum(["block", "second"]) },
    range: z.object({ from: z.int(), to: z.int() }).nullable().describe("What was read, both ends included."),
    ...{ added: z.int(), removed: z.int(), changed: z.int(), unchanged: z.int() },
    unseen: z.int().describe("Stored, and not shown this time. They would stay."),
    before: sums,
    after: sums,
    examples: z.array(z.object({ position: z.int(), txHash: z.string(), before: example, after: example })),
    error: textOrNull.describe("Why it stopped short of the range's end."),
  }),
  async answer(input, { registry, settings }) {
    const bridge = registry.bridge(input.bridge).name;
    const wish = { ...withTimes(input), bridges: [bridge] };
    const [{ chain, from, to }] = backfillsFor(registry, settings, wish, String) as [BackfillRequest];
    if (isTooLong(from, to)) throw new InputError(`This route takes up to ${MOST}. ${USE_THE_CLI}`);
    return threads.run(() => inThread({ settings, order: { stream: { bridge, chain }, from, to } }));
  },
});
