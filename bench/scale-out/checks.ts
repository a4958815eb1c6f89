// Each check throws, or says what it measured.
import assert from "node:assert/strict";
import { Client, Connection } from "@temporalio/client";
import type { TrueTransfer } from "../../src/local/generated/chain.js";
import { type Fleet, type Memory, READS } from "./fleet.js";

const NEW_RUN_AT = 40;
/** At Temporal's default of 4,096 events, no workflow would come to continue as new within a run. */
export const SHORT_HISTORIES = { "limit.historyCount.suggestContinueAsNew": NEW_RUN_AT };
/** A workflow first finishes the activities that it has in flight. */
const LONGEST_HISTORY = NEW_RUN_AT + 60;
const MOST_GROWTH = { heap: 1.15, rss: 1.25 };

interface Day {
  depositTxs: number;
  withdrawTxs: number;
  depositUSD: number;
  withdrawUSD: number;
}

export async function checkReplicas({ replicas }: Fleet, truth: TrueTransfer[]): Promise<string> {
  const ask = (path: string) =>
    Promise.all(
      replicas.map(async (url) => {
        const reply = await fetch(url + path);
        assert(reply.ok, `${path} gave ${reply.status}`);
        return reply.text();
      }),
    );
  for (const path of READS) assert(new Set(await ask(path)).size === 1, `The replicas differ on ${path}`);

  // Or they could be stale alike.
  const days = JSON.parse((await ask("/bridgevolume/all"))[0] ?? "") as Day[];
  const count = days.reduce((sum, day) => sum + day.depositTxs + day.withdrawTxs, 0);
  const served = days.reduce((sum, day) => sum + day.depositUSD + day.withdrawUSD, 0);
  const worth = truth.reduce((sum, { usd = 0 }) => sum + usd, 0);
  assert.equal(count, truth.length, `The replicas count ${count} transfers of ${truth.length}`);
  assert(Math.abs(served - worth) < 0.01, `The replicas serve $${served} of $${worth}`);
  return `${READS.length} routes, byte for byte; $${Math.round(served).toLocaleString("en")} in all`;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** Holds the run's last quarter against its second. The first is for warming up. */
export function checkMemory(processes: Memory[]): string {
  const findings = processes.flatMap(({ name, samples }) =>
    (["heap", "rss"] as const).map((kind) => {
      const megabytes = samples.map((sample) => sample[kind] / 2 ** 20);
      const quarter = (n: number) =>
        median(megabytes.slice(((n - 1) * samples.length) >> 2, (n * samples.length) >> 2));
      const [early, late] = [quarter(2), quarter(4)];
      const text = `${name} ${kind} ${Math.round(early)} to ${Math.round(late)} MB`;
      return { text, isFlat: late <= early * MOST_GROWTH[kind] };
    }),
  );
  const measured = findings.map(({ text }) => text).join(", ");
  assert(
    findings.every(({ isFlat }) => isFlat),
    measured,
  );
  return measured;
}

export async function checkHistories(address: string): Promise<string> {
  const connection = await Connection.connect({ address });
  try {
    const { workflow } = new Client({ connection });
    let [runs, continued, longest] = [0, 0, 0];
    for await (const { workflowId, runId, type, status } of workflow.list()) {
      const { historyLength } = await workflow.getHandle(workflowId, runId).describe();
      const allowed = ["COMPLETED", "CONTINUED_AS_NEW", ...(type === "backfill" ? [] : ["RUNNING"])];
      assert(allowed.includes(status.name), `${workflowId} is ${status.name}`);
      assert(historyLength <= LONGEST_HISTORY, `${workflowId} has ${historyLength} events`);
      runs++;
      if (status.name === "CONTINUED_AS_NEW") continued++;
      longest = Math.max(longest, historyLength);
    }
    assert(continued > 0, "No workflow continued as new, so the run proves too little.");
    return `${runs} runs, none failed, ${continued} continued as new; the longest has ${longest} events`;
  } finally {
    await connection.close();
  }
}
