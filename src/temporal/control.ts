import { type Client, WorkflowNotFoundError, type WorkflowHandle } from "@temporalio/client";
import pLimit from "p-limit";
import type * as workflows from "../../workflows/index.js";
import { backfillId, deliverId, followId, MAIN_QUEUE, ROLLUPS_ID } from "../model/names.js";
import type { BackfillOrder, FollowOrder } from "../model/orders.js";
import type { StreamKey } from "../model/stream.js";
import { followedStreams, type Pause, setFollowing, setPause } from "../store/control.js";
import type { Sql } from "../store/database.js";
import { unattendedSubscriptions } from "../store/delivery/subscriptions.js";
import { registerSearchAttributes } from "./client.js";

export type BackfillHandle = WorkflowHandle<typeof workflows.backfill>;

const AT_ONCE = 16;
const SIGNAL_DEADLINE_MS = 5000;

const startOptions = (workflowId: string, stream?: StreamKey) => ({
  workflowId,
  taskQueue: MAIN_QUEUE,
  workflowIdConflictPolicy: "USE_EXISTING" as const,
  // After a crash, a workflow task is handed out again this soon.
  workflowTaskTimeout: "5s" as const,
  typedSearchAttributes: Object.entries(stream ? { Bridge: stream.bridge, Chain: stream.chain } : {}).map(
    ([name, value]) => ({
      key: { name, type: "KEYWORD" as const },
      value,
    }),
  ),
});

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
      const options = { ...startOptions(followId(stream), stream), args: [{ stream }] satisfies [FollowOrder] };
      if (!from) return this.client.workflow.start("follow", options);
      return this.client.workflow.signalWithStart("follow", { ...options, signal: "startAt", signalArgs: [from] });
    });
    await setFollowing(this.sql, streams, true);
    return handles;
  }

  /** Reattaches if the same backfill is running. */
  backfill(order: BackfillOrder): Promise<BackfillHandle> {
    const args: [BackfillOrder] = [{ ...order, stream: keyOf(order.stream) }];
    return this.client.workflow.start<typeof workflows.backfill>("backfill", {
      ...startOptions(backfillId(order), order.stream),
      args,
    });
  }

  /** Starts the workflows of webhooks that are new, were enabled, or have shown no life for a while. */
  async deliver(): Promise<void> {
    await pLimit(AT_ONCE).map(await unattendedSubscriptions(this.sql), (id) =>
      this.client.workflow.start("deliver", { ...startOptions(deliverId(id)), args: [id] }),
    );
  }

  /** The ids of the streams' running workflows of these types. */
  async running(streams: readonly StreamKey[], types: readonly (keyof typeof workflows)[]): Promise<string[]> {
    const query = `ExecutionStatus = "Running" and WorkflowType in (${types.map((type) => `"${type}"`).join()})`;
    const wanted = new Set(streams.map(({ bridge, chain }) => `${bridge}/${chain}`));
    const ids = [];
    for await (const { workflowId } of this.client.workflow.list({ query })) {
      if (wanted.has(workflowId.split("/").slice(1, 3).join("/"))) ids.push(workflowId);
    }
    return ids;
  }

  /** Whether there was such a running workflow. What a backfill has stored stays. */
  cancel(workflowId: string): Promise<boolean> {
    return this.#ifRunning(workflowId, (handle) => handle.cancel());
  }

  /**
   * Pauses streams, or resumes them when `pause` is undefined. PostgreSQL owns the pause, so it holds
   * even if the workflows cannot be told: they look again within a minute.
   */
  async setPause(
    streams: readonly StreamKey[],
    pause: Pause | undefined,
  ): Promise<{ changed: StreamKey[]; wereTold: boolean }> {
    const changed = await setPause(this.sql, streams, pause);
    const tell = async () => {
      await this.client.connection.ensureConnected();
      const ids = [...streams.map(followId), ...(await this.running(streams, ["backfill", "settle"]))];
      await pLimit(AT_ONCE).map(ids, (id) => this.#ifRunning(id, (handle) => handle.signal("refresh")));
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
    if (await this.#ifRunning(ROLLUPS_ID, isRunning)) return undefined;
    await registerSearchAttributes(this.client);
    const streams = await followedStreams(this.sql);
    await this.follow(streams);
    await this.client.workflow.start("rollups", {
      ...startOptions(ROLLUPS_ID),
      staticSummary: "Holds the hourly and daily crons",
    });
    return streams.length;
  }

  async #ifRunning(workflowId: string, act: (handle: WorkflowHandle) => Promise<unknown>): Promise<boolean> {
    try {
      return (await act(this.client.workflow.getHandle(workflowId))) !== false;
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return false;
      throw error;
    }
  }
}
