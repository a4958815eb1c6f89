import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { InputError } from "../model/fault.js";
import type { Environment } from "../runtime/settings.js";

/** What a running launcher tells those who ask. */
export interface Launcher {
  pid: number;
  /** The settings that lead to its servers. Absent while it starts. */
  environment?: Environment;
}

export interface Claim {
  publish(environment: Environment): void;
  release(): void;
}

/** A socket's path is limited to about 100 bytes, so take the shorter spelling. */
function socketOf(folder: string): string {
  const path = join(folder, "launcher.sock");
  const nearby = `./${relative(".", path)}`;
  return nearby.length < path.length ? nearby : path;
}

export async function launcherOf(folder: string): Promise<Launcher | undefined> {
  const socket = connect({ path: socketOf(folder), signal: AbortSignal.timeout(5000) });
  try {
    return JSON.parse(await text(socket)) as Launcher;
  } catch (error) {
    if ((error as Error).name !== "AbortError") return undefined;
    throw new InputError(`The bridgeflow that uses ${folder} does not answer. If it is suspended, resume or end it.`);
  }
}

/** Takes a data folder for this process. The lock is a listening socket, which no crash can leave held. */
export async function claim(folder: string): Promise<Claim> {
  const self: Launcher = { pid: process.pid };
  const server = createServer((socket) => socket.on("error", () => undefined).end(JSON.stringify(self))).unref();
  const listen = () => once(server.listen(socketOf(folder)), "listening");
  try {
    mkdirSync(folder, { recursive: true });
    // PostgreSQL may run as another user, who must pass through. Everything inside is private.
    chmodSync(folder, 0o711);
    await listen();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE") {
      throw new InputError(`Cannot keep data in ${folder} (${message}). Run from a folder that is yours.`);
    }
    const other = await launcherOf(folder);
    if (other) throw new InputError(`Another bridgeflow (pid ${other.pid}) is using ${folder}. Stop it first.`);
    rmSync(socketOf(folder), { force: true });
    await listen();
  }
  chmodSync(socketOf(folder), 0o600);
  return {
    publish: (environment) => void (self.environment = environment),
    release: () => void server.close(),
  };
}
