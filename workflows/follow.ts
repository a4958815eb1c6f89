import { CancellationScope, continueAsNew, isCancellation, setHandler } from "@temporalio/workflow";
import { HEAD_QUEUE } from "../src/model/names.js";
import type { FollowOrder, FollowStatus, HeadReport } from "../src/model/orders.js";
import { partyOf } from "../src/model/party.js";
import { isoOf } from "../src/model/time.js";
import { activities } from "./activities.js";
import { startAtSignal } from "./messages.js";
import { Supervisor } from "./supervisor.js";
import { type Trail, walk } from "./walk.js";

/** Keeps one stream at its chain's head, for ever. PostgreSQL holds its place, so a new run needs only its name. */
export async function follow({ stream, from }: FollowOrder, lastError?: string): Promise<void> {
  const status: FollowStatus = { phase: "starting", isPaused: false, lastError };
  const lag = () =>
    status.head === undefined
      ? undefined
      : `${Math.max(0, status.head - (status.cursor ?? 0))} ${status.unit ?? "block"}s`;
  const shown = (position?: number) => (position && status.unit === "second" ? isoOf(position) : position);
  const supervisor = new Supervisor({
    party: partyOf(stream),
    status,
    details: () => ({
      Cursor: shown(status.cursor),
      Head: shown(status.head),
      Lag: lag(),
      Live: "see the heartbeat under Pending Activities",
    }),
  });
  const startAt = (bound: FollowOrder["from"]) => {
    from = bound;
    supervisor.interrupt();
  };
  setHandler(startAtSignal, startAt, { description: 'Follow from {"block": N} or {"time": SECONDS}.' });
  const note = ({ cursor, head, isPaused }: HeadReport) => Object.assign(status, { cursor, head, isPaused });

  async function round(): Promise<boolean> {
    const asked = from;
    const plan = await activities().planFollow({ stream, from: asked });
    if (from === asked) from = undefined;
    note(plan);
    status.unit = plan.unit;
    supervisor.show();
    if (plan.isPaused) return false;
    if (plan.todo.length > 0) {
      const trail: Trail = { todo: plan.todo };
      supervisor.show({ phase: "catching-up" });
      await walk({ ...partyOf(stream), isRepair: false }, trail, (done) => {
        status.cursor = (trail.todo[0]?.from ?? done.next) - 1;
        supervisor.progressed();
      });
    } else {
      // A stream shows as following only once it has reached the head.
      const untilCaughtUp = status.phase !== "following" || status.error !== undefined;
      const head = activities({ taskQueue: HEAD_QUEUE, heartbeatTimeout: "11s", summary: `from ${plan.cursor + 1}` });
      const report = await head.followHead({ stream, untilCaughtUp });
      note(report);
      status.phase = report.cursor >= report.head ? "following" : "catching-up";
      supervisor.progressed();
    }
    return false;
  }

  try {
    await supervisor.run(round);
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => activities().stopFollowing(stream));
    throw error;
  }
  await continueAsNew<typeof follow>({ stream, from }, status.lastError);
}
