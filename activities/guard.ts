import { Context } from "@temporalio/activity";
import { ApplicationFailure } from "@temporalio/common";
import type { Progress, Run } from "../src/ingest/run.js";
import type { Services } from "../src/ingest/services.js";
import { BackfillTab } from "../src/ingest/tabs.js";
import { unitOf } from "../src/kit/bridge.js";
import { Fault, type FaultKind, InputError } from "../src/model/fault.js";
import type { Account } from "../src/model/orders.js";
import { labelOf, type Party, streamsOf } from "../src/model/party.js";
import { spellPosition, subjectOf } from "../src/model/stream.js";
import { DAY } from "../src/model/time.js";
import { warnOnce } from "../src/runtime/log.js";
import { explain } from "../src/runtime/secrets.js";
import { reportFailure } from "../src/store/streams.js";

const HEARTBEAT_MS = 1000;

/** What was asked for, and so no failure of a stream. */
const EXPECTED: readonly FaultKind[] = ["paused", "budget-spent"];
/** Faults that a retry within seconds cannot mend. Their workflow decides what follows. */
const LASTING: readonly FaultKind[] = [...EXPECTED, "misconfigured", "history-gone", "quota-spent", "key-missing"];

function kindOf(error: unknown, tab: BackfillTab | undefined): FaultKind {
  if (!(error instanceof Fault)) return error instanceof InputError ? "misconfigured" : "unavailable";
  // A call that several share may have been refused by another's budget.
  return error.kind === "budget-spent" && !tab?.isSpent ? "unavailable" : error.kind;
}

/** Logs a failure, records it with its streams, and returns it as Temporal should have it. */
async function failureOf(
  services: Services,
  party: Party | undefined,
  error: unknown,
  kind: FaultKind,
  block?: number,
) {
  const [message, activity] = [explain(error), Context.current().info.activityType];
  const fail = (where = "") =>
    ApplicationFailure.create({ type: kind, message: where + message, nonRetryable: LASTING.includes(kind) });
  if (EXPECTED.includes(kind)) return fail();

  const bridge = services.registry.bridges.find(({ name }) => name === party?.bridges[0]);
  const unit = party && bridge ? unitOf(bridge, party.chain) : "block";
  const stream = party && { bridge: labelOf(party), chain: party.chain };
  warnOnce(
    `${stream ? subjectOf({ ...stream, unit }) : activity} ${kind}`,
    { ...stream, activity, [unit]: block, kind, error: message },
    "work failed",
    // Only a restart can bring a key.
    kind === "key-missing" ? DAY : undefined,
  );
  // A mistyped range is no fault of the stream's. And it may be the database that is down.
  const blamed = party && !(error instanceof InputError) ? streamsOf(party) : [];
  await Promise.allSettled(blamed.map((key) => reportFailure(services.sql, key, { kind, message, position: block })));
  return fail(block === undefined ? "" : `at ${spellPosition(block, unit)}: `);
}

/** Runs an activity's work with heartbeats, and turns its error into a typed failure that holds no secret. */
export async function guarded<T>(
  services: Services,
  party: (Party & { account?: Account }) | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const context = Context.current();
  const progress: Progress = {};
  const ended = new AbortController();
  const tab = party?.account && new BackfillTab(services.sql, party.account);
  const heartbeats = setInterval(() => context.heartbeat(progress), HEARTBEAT_MS);
  const run = () => work({ signal: ended.signal, tab, report: (news) => Object.assign(progress, news) });
  try {
    return await Promise.race([tab ? tab.run(run) : run(), context.cancelled]);
  } catch (error) {
    if (context.cancellationSignal.aborted) throw error;
    throw await failureOf(services, party, error, kindOf(error, tab), progress.block);
  } finally {
    clearInterval(heartbeats);
    ended.abort();
  }
}
