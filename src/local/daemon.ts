import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../model/fault.js";

/**
 * Becomes the program, and leaves a watcher in its process group. When standard input closes, as it does however
 * the launcher dies, the watcher interrupts the program, and kills it if it is still there 8 s later.
 */
const TETHER = `
exec 4<&0 </dev/null
(
  trap '' INT
  read -r _ <&4
  kill -INT 0
  tries=0
  while [ $((tries += 1)) -le 160 ] && kill -0 $$; do sleep 0.05; done
  kill -KILL 0
) 2>/dev/null &
exec "$@" 4<&-`;

const START_TIMEOUT_MS = 120_000;

export interface Program {
  name: string;
  command: string[];
  logFile: string;
  cwd?: string;
  env: NodeJS.ProcessEnv;
  uid?: number;
  gid?: number;
  isReady: (pid: number) => Promise<boolean>;
}

/** A server process that cannot outlive this one. It may be started again once it has stopped. */
export class Daemon {
  /** Called when the server ends without having been asked to. */
  onCrash?: (error: InputError) => void;
  #running?: { child: ChildProcess; ended: Promise<unknown>; watched: boolean };

  constructor(private readonly program: Program) {}

  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  async start(): Promise<void> {
    if (this.#running) return;
    const { name, command, logFile, isReady, cwd = "/", env, uid, gid } = this.program;
    const log = openSync(logFile, "a", 0o600);
    const logStart = statSync(logFile).size;
    const failure = (what: string) => {
      const lastLines = readFileSync(logFile).subarray(logStart).toString().trim().split("\n").slice(-5);
      return new InputError([`${name} ${what}. Its log, ${logFile}, ends:`, ...lastLines].join("\n  "));
    };

    // Every descendant inherits the last pipe, so "close" means that all of them are gone.
    const stdio = ["pipe", log, log, "pipe"] as const;
    const options = { cwd, env, uid, gid, detached: true, stdio: [...stdio] };
    const child = spawn("/bin/sh", ["-c", TETHER, "bridgeflow-tether", ...command], options);
    closeSync(log);
    const running = { child, ended: once(child, "close"), watched: false };
    this.#running = running;
    child.once("close", () => {
      this.#running = undefined;
      if (running.watched) this.onCrash?.(failure("stopped"));
    });

    await Promise.race([once(child, "spawn"), running.ended]);
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isReady(Number(child.pid)))) {
      if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
        await this.stop();
        throw failure("did not start");
      }
      await sleep(50);
    }
    running.watched = true;
  }

  stop(): Promise<void> {
    return this.#end((child) => child.stdin?.destroy());
  }

  /** Ends it as a crash would. */
  kill(): Promise<void> {
    return this.#end((child) => child.kill("SIGKILL"));
  }

  async #end(how: (child: ChildProcess) => void): Promise<void> {
    if (!this.#running) return;
    this.#running.watched = false;
    how(this.#running.child);
    await this.#running.ended;
  }
}
