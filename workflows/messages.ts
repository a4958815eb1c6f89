import { defineQuery, defineSignal } from "@temporalio/workflow";
import type { RunStatus } from "../src/model/orders.js";
import type { Bound } from "../src/model/stream.js";

/** Each takes a reason, or `{ "by": …, "reason": … }`, or nothing. */
export const pauseSignal = defineSignal<[unknown?]>("pause");
export const resumeSignal = defineSignal<[unknown?]>("resume");
/** Says that the stream's pause was changed in PostgreSQL. */
export const refreshSignal = defineSignal("refresh");
export const startAtSignal = defineSignal<[Bound]>("startAt");
export const statusQuery = defineQuery<RunStatus>("status");
