import { continueAsNew, sleep } from "@temporalio/workflow";
import type { RunStatus } from "../src/model/orders.js";
import type { Range } from "../src/model/ranges.js";
import { spellPositions, type StreamKey } from "../src/model/stream.js";
import { activities } from "./activities.js";
import { Supervisor } from "./supervisor.js";
import { walk } from "./walk.js";

/** Reads a range's blocks again as they become final, until all are settled. */
export async function settle(stream: StreamKey, range: Range): Promise<void> {
  const status: RunStatus = { phase: "settling", isPaused: false };
  const supervisor = new Supervisor({ stream, status, details: () => ({ Range: spellPositions(range, status.unit) }) });

  async function round(): Promise<boolean> {
    const { todo, uncovered, unsettled, unit } = await activities().planRange(stream, range);
    status.unit = unit;
    supervisor.progressed();
    if (uncovered + unsettled === 0) {
      supervisor.show({ phase: "done" });
      return true;
    }
    await walk({ stream, isRepair: false }, { todo }, () => supervisor.progressed());
    // An API's records take days to settle.
    await sleep(unit === "second" ? "1h" : "10s");
    return false;
  }

  if (!(await supervisor.run(round))) await continueAsNew<typeof settle>(stream, range);
}
