import { type Client, WorkflowExecutionAlreadyStartedError } from "@temporalio/client";
import pLimit from "p-limit";
import type * as workflows from "../../workflows/index.js";
import { backfillId, spellBound } from "../model/names.js";
import type { BackfillRequest, BackfillStatus } from "../model/orders.js";
import { streamsOf } from "../model/party.js";
import { now } from "../model/time.js";
import { type Actor, recordAction } from "../store/actions.js";
import {
  type BackfillFilter,
  type BackfillRecord,
  dropBackfill,
  endBackfill,
  findBackfills,
  openBackfill,
  openBudget,
  setBudget,
} from "../store/backfills.js";
import type { Sql } from "../store/database.js";
import { AT_ONCE, ifRunning, startOptions } from "./starting.js";

const ASK_MS = 3000;
/** A backfill is recorded just before its workflow starts. */
const STARTING_SECONDS = 15;

export interface Started {
  number: number;
  workflowId: string;
  request: BackfillRequest;
}

/** Starts, lists and cancels backfills. PostgreSQL remembers each, and Temporal knows how the running ones stand. */
export class Backfills {
  constructor(
    private readonly client: Client,
    private readonly sql: Sql,
  ) {}

  /** `maxCalls` is for all of them together. One that is running already goes on, under the new budget if there is one. */
  async start(requests: readonly BackfillRequest[], by: Actor, maxCalls?: number) {
    const budget = maxCalls === undefined ? undefined : await openBudget(this.sql, maxCalls);
    return pLimit(AT_ONCE).map(requests, (request) => this.#start(request, by, budget));
  }

  /** A running one has a status only if a worker answers for it. */
  async find(filter: BackfillFilter): Promise<BackfillRecord[]> {
    const found = await findBackfills(this.sql, filter);
    const deadline = Date.now() + ASK_MS;
    const current = await pLimit(AT_ONCE).map(found, async (record) =>
      record.outcome ? record : this.client.withDeadline(deadline, () => this.#current(record)).catch(() => record),
    );
    return current.filter(({ outcome }) => !filter.isOpen || !outcome);
  }

  /** Whether it was running. What it has stored stays. */
  async cancel(workflowId: string, by: Actor): Promise<boolean> {
    const [record] = await findBackfills(this.sql, { workflowId, isOpen: true, limit: 1 });
    const wasRunning = await ifRunning(this.client, workflowId, async (handle) => {
      return (await handle.describe()).status.name === "RUNNING" && handle.cancel();
    });
    if (wasRunning && record) await this.#log("cancel", record, by);
    return wasRunning;
  }

  #log(action: "reindex" | "cancel", { number, request }: Omit<Started, "workflowId">, by: Actor): Promise<void> {
    const detail = `backfill ${number}, from ${spellBound(request.from)} to ${spellBound(request.to)}`;
    return recordAction(this.sql, { action, on: streamsOf(request), detail, ...by });
  }

  async #start(request: BackfillRequest, by: Actor, budget: number | undefined): Promise<Started> {
    const workflowId = backfillId(request);
    const number = await openBackfill(this.sql, workflowId, request, by.by, budget);
    try {
      await this.client.workflow.start<typeof workflows.backfill>("backfill", {
        ...startOptions(workflowId, request),
        workflowIdConflictPolicy: "FAIL",
        memo: { number },
        args: [{ ...request, account: { number, hasBudget: budget !== undefined } }],
      });
      if (request.reindex) await this.#log("reindex", { number, request }, by);
      return { number, workflowId, request };
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      await dropBackfill(this.sql, number);
      const running = Number((await this.client.workflow.getHandle(workflowId).describe()).memo?.number);
      if (budget !== undefined) await setBudget(this.sql, running, budget);
      return { number: running, workflowId, request };
    }
  }

  /** One whose workflow was terminated, or lost with Temporal's state, could not record its own end. */
  async #current(record: BackfillRecord): Promise<BackfillRecord> {
    const { number, workflowId, startedAt } = record;
    const seen = { isOwn: false };
    const isRunning = await ifRunning(this.client, workflowId, async (handle) => {
      const { memo, status } = await handle.describe();
      seen.isOwn = memo?.number === number;
      return seen.isOwn && status.name === "RUNNING";
    });
    if (isRunning)
      return { ...record, status: await this.client.workflow.getHandle(workflowId).query<BackfillStatus>("status") };
    if (seen.isOwn || now() - startedAt > STARTING_SECONDS) await endBackfill(this.sql, number, "terminated");
    return (await findBackfills(this.sql, { number }))[0] ?? record;
  }
}
