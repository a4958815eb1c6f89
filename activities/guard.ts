import { Context } from "@temporalio/activity";
import { ApplicationFailure } from "@temporalio/common";
import type { Progress, Run } from "../src/ingest/run.js";
import type { Services } from "../src/ingest/services.js";
import { unitOf } from "../src/kit/bridge.js";
import { Fault, type FaultKind, InputError } from "../src/model/fault.js";
import { spellPosition, type StreamKey, subjectOf } from "../src/model/stream.js";
import { DAY } from "../src/model/time.js";
import { warnOnce } from "../src/runtime/log.js";
import { explain } from "../src/runtime/secrets.js";
import { reportFailure } from "../src/store/streams.js";

const HEARTBEAT_MS = 1000;

/** Faults that a retry within seconds cannot mend. Their workflow decides what follows. */
const LASTING: readonly FaultKind[] = ["paused", "misconfigured", "history-gone", "quota-spent", "key-missing"];

const kindOf = (error: unknown): FaultKind =>
  error instanceof Fault ? error.kind : error instanceof InputError ? "misconfigured" : "unavailable";

/** Runs an activity's work with heartbeats, and turns its error into a typed failure that holds no secret. */
export async function guarded<T>(
  services: Services,
  stream: StreamKey | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const context = Context.current();
  const progress: Progress = {};
  const ended = new AbortController();
  const beat = () => context.heartbeat(progress);
  const heartbeats = setInterval(beat, HEARTBEAT_MS);
  try {
    return await Promise.race([
      work({ signal: ended.signal, report: (news) => Object.assign(progress, news) }),
      context.cancelled,
    ]);
  } catch (error) {
    if (context.cancellationSignal.aborted) throw error;
    const [kind, message, block] = [kindOf(error), explain(error), progress.block];
    const bridge = services.registry.bridges.find(({ name }) => name === stream?.bridge);
    const unit = stream && bridge ? unitOf(bridge, stream.chain) : "block";
    if (kind !== "paused") {
      const subject = stream ? subjectOf({ ...stream, unit }) : context.info.activityType;
      warnOnce(
        `${subject} ${kind}`,
        { ...stream, activity: context.info.activityType, [unit]: block, kind, error: message },
        "work failed",
        // Only a restart can bring a key.
        kind === "key-missing" ? DAY : undefined,
      );
      // A mistyped range is no fault of the stream's. And it may be the database that is down.
      if (stream && !(error instanceof InputError)) {
        await reportFailure(services.sql, stream, { kind, message, position: block }).catch(() => undefined);
      }
    }
    const where = block === undefined || kind === "paused" ? "" : `at ${spellPosition(block, unit)}: `;
    throw ApplicationFailure.create({ type: kind, message: where + message, nonRetryable: LASTING.includes(kind) });
  } finally {
    clearInterval(heartbeats);
    ended.abort();
  }
}
