import { defineQuery, defineSignal } from "@temporalio/workflow";
import type { RunStatus } from "../src/model/orders.js";
import type { Bound } from "../src/model/stream.js";

/** Takes a reason, or `{ "by": …, "reason": … }`, or nothing. */
export const pauseSignal = defineSignal<[unknown?]>("pause");
export const resumeSignal = defineSignal("resume");
/** Says that the stream's pause was changed in PostgreSQL. */
export const refreshSignal = defineSignal("refresh");
export const startAtSignal = defineSignal<[Bound]>("startAt");
/** Gives a running backfill another budget. */
export const budgetSignal = defineSignal<[number]>("budget");
export const statusQuery = defineQuery<RunStatus>("status");
