import type { Client, WorkflowHandle } from "@temporalio/client";
import pLimit from "p-limit";
import { deliverId, followId, ROLLUPS_ID } from "../model/names.js";
import type { FollowOrder } from "../model/orders.js";
import { partyOf, streamsOf } from "../model/party.js";
import { spellStream, type StreamKey } from "../model/stream.js";
import type { Actor } from "../store/actions.js";
import { findBackfills } from "../store/backfills.js";
import { followedStreams, setFollowing, setPaused, stopStreams } from "../store/control.js";
import type { Sql } from "../store/database.js";
import { unattendedSubscriptions } from "../store/delivery/subscriptions.js";
import { Backfills } from "./backfills.js";
import { registerSearchAttributes } from "./client.js";
import { AT_ONCE, ifRunning, startOptions } from "./starting.js";

const SIGNAL_DEADLINE_MS = 5000;

const keyOf = ({ bridge, chain }: StreamKey): StreamKey => ({ bridge, chain });

/** Starts, pauses and stops the work of streams. The CLI and the API share it. */
export class Control {
  constructor(
    private readonly client: Client,
    private readonly sql: Sql,
  ) {}

  /** Leaves a running follower as it is, unless it is given a new start. */
  async follow(streams: readonly StreamKey[], from?: FollowOrder["from"]): Promise<WorkflowHandle[]> {
    const handles = await pLimit(AT_ONCE).map(streams.map(keyOf), (stream): Promise<WorkflowHandle> => {
      const options = {
        ...startOptions(followId(stream), partyOf(stream)),
        args: [{ stream }] satisfies [FollowOrder],
      };
      if (!from) return this.client.workflow.start("follow", options);
      return this.client.workflow.signalWithStart("follow", { ...options, signal: "startAt", signalArgs: [from] });
    });
    await setFollowing(this.sql, streams, true);
    return handles;
  }

  /** Ends the followers, and the backfills that read nothing else. `follow --all` will leave these streams out. */
  async stop(streams: readonly StreamKey[], by: Actor) {
    const stopped = new Set(streams.map(spellStream));
    const backfills = new Backfills(this.client, this.sql);
    const touched = (await findBackfills(this.sql, { isOpen: true })).flatMap((backfill) => {
      const areStopped = streamsOf(backfill.request).map((stream) => stopped.has(spellStream(stream)));
      return areStopped.some(Boolean) ? [{ ...backfill, isShared: !areStopped.every(Boolean) }] : [];
    });
    // Terminated, since a cancellation would wait for a worker, and a new `follow` could meet it meanwhile.
    await pLimit(AT_ONCE).map(streams.map(followId), (id) =>
      ifRunning(this.client, id, (run) => run.terminate(by.reason)),
    );
    const changed = await stopStreams(this.sql, streams, by);
    const cancelled = [];
    for (const backfill of touched)
      if (!backfill.isShared && (await backfills.cancel(backfill.workflowId, by))) cancelled.push(backfill.number);
    return { changed, cancelled, goingOn: touched.filter(({ isShared }) => isShared).map(({ number }) => number) };
  }

  /** Starts the workflows of webhooks that are new, were enabled, or have shown no life for a while. */
  async deliver(): Promise<void> {
    await pLimit(AT_ONCE).map(await unattendedSubscriptions(this.sql), (id) =>
      this.client.workflow.start("deliver", { ...startOptions(deliverId(id)), args: [id] }),
    );
  }

  /**
   * Pauses or resumes streams. PostgreSQL owns the pause, so it holds
   * even if the workflows cannot be told: they look again within a minute.
   */
  async setPaused(
    streams: readonly StreamKey[],
    isPaused: boolean,
    by: Actor,
  ): Promise<{ changed: StreamKey[]; wereTold: boolean }> {
    const changed = await setPaused(this.sql, streams, isPaused, by);
    const tell = async () => {
      await this.client.connection.ensureConnected();
      const ids = [...streams.map(followId), ...(await this.#historyWorkflows(streams))];
      await pLimit(AT_ONCE).map(ids, (id) => ifRunning(this.client, id, (handle) => handle.signal("refresh")));
      return true;
    };
    return {
      changed,
      wereTold: await this.client.withDeadline(Date.now() + SIGNAL_DEADLINE_MS, tell).catch(() => false),
    };
  }

  /** `rollups` always runs, so without it Temporal is new or was wiped, and what PostgreSQL follows is started again. */
  async restore(): Promise<number | undefined> {
    const isRunning = async (handle: WorkflowHandle) => (await handle.describe()).status.name === "RUNNING";
    if (await ifRunning(this.client, ROLLUPS_ID, isRunning)) return undefined;
    await registerSearchAttributes(this.client);
    const streams = await followedStreams(this.sql);
    await this.follow(streams);
    await this.client.workflow.start("rollups", {
      ...startOptions(ROLLUPS_ID),
      staticSummary: "Holds the hourly and daily crons",
    });
    return streams.length;
  }

  /** The ids of the workflows that read history on the streams' chains. */
  async #historyWorkflows(streams: readonly StreamKey[]): Promise<string[]> {
    const query = 'ExecutionStatus = "Running" and WorkflowType in ("backfill", "settle")';
    const chains = new Set(streams.map(({ chain }) => chain));
    const ids = [];
    for await (const { workflowId } of this.client.workflow.list({ query })) {
      if (chains.has(workflowId.split("/")[2] ?? "")) ids.push(workflowId);
    }
    return ids;
  }
}
