import { continueAsNew, sleep } from "@temporalio/workflow";
import type { Account, RunStatus } from "../src/model/orders.js";
import type { Party } from "../src/model/party.js";
import type { Range } from "../src/model/ranges.js";
import { spellPositions } from "../src/model/stream.js";
import { activities } from "./activities.js";
import { Supervisor } from "./supervisor.js";
import { walk } from "./walk.js";

/** Reads a range's blocks again as they become final, until all are settled. */
export async function settle(party: Party, range: Range, account: Account): Promise<void> {
  const status: RunStatus = { phase: "settling", isPaused: false };
  const supervisor = new Supervisor({ party, status, details: () => ({ Range: spellPositions(range, status.unit) }) });

  async function round(): Promise<boolean> {
    const { todo, streams, unit } = await activities().planRange(party, range, account);
    status.unit = unit;
    supervisor.progressed();
    if (streams.every(({ uncovered, unsettled }) => uncovered + unsettled === 0)) {
      supervisor.show({ phase: "done" });
      return true;
    }
    await walk({ ...party, account, isRepair: false }, { todo }, () => supervisor.progressed());
    // An API's records take days to settle.
    await sleep(unit === "second" ? "1h" : "10s");
    return false;
  }

  if (!(await supervisor.run(round))) await continueAsNew<typeof settle>(party, range, account);
}
