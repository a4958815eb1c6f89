import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** Repeats `check` until it stops throwing. If it never does, its last error is the test's. */
export async function eventually<T>(check: () => T | Promise<T>, seconds = 60, everyMs = 250): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(everyMs);
    }
  }
}

/** A process that has ended and that nobody has reaped is not alive. */
export const isAlive = (pid: number): boolean =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
