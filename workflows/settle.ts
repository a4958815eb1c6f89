import { continueAsNew, sleep } from "@temporalio/workflow";
import type { RunStatus } from "../src/model/orders.js";
import { type Range, spellRange } from "../src/model/ranges.js";
import type { StreamKey } from "../src/model/stream.js";
import { activities } from "./activities.js";
import { Supervisor } from "./supervisor.js";
import { walk } from "./walk.js";

/** Reads a range's blocks again as they become final, until all are settled. */
export async function settle(stream: StreamKey, range: Range): Promise<void> {
  const status: RunStatus = { phase: "settling", isPaused: false };
  const supervisor = new Supervisor({ stream, status, details: () => ({ Blocks: spellRange(range) }) });

  async function round(): Promise<boolean> {
    const { todo, uncovered, unsettled } = await activities().planRange(stream, range);
    supervisor.progressed();
    if (uncovered + unsettled === 0) {
      supervisor.show({ phase: "done" });
      return true;
    }
    await walk({ stream, isRepair: false }, { todo }, () => supervisor.progressed());
    await sleep("10s");
    return false;
  }

  if (!(await supervisor.run(round))) await continueAsNew<typeof settle>(stream, range);
}
