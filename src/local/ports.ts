import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../model/fault.js";

export const LOOPBACK = "127.0.0.1";

function isFree(port: number, host = LOOPBACK): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const probe = createServer().listen(port, host, () => probe.close(() => resolve(true)));
    probe.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      if (code === "EADDRINUSE") resolve(false);
      else reject(new InputError(`Cannot use port ${port} (${message}). Choose another address or port.`));
    });
  });
}

/** Waits a moment before it gives up, because the servers of a launcher that was killed may still be stopping. */
export async function requireFree(port: number, purpose: string, setting: string, host?: string): Promise<void> {
  for (let tries = 1; !(await isFree(port, host)); tries++) {
    if (tries === 30) {
      throw new InputError(`Port ${port}, for ${purpose}, is taken. Stop what uses it, or move it with ${setting}.`);
    }
    await sleep(100);
  }
}

/** Below the ports that the system hands out, so that no connection takes it while its server restarts. */
export async function freePort(): Promise<number> {
  const port = randomInt(16_000, 32_000);
  return (await isFree(port)) ? port : freePort();
}
