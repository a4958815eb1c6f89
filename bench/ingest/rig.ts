import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { findChain } from "../../src/model/chains.js";
import { rpcSetting } from "../../src/runtime/settings.js";
import { connect, type Database } from "../../src/store/database.js";
import { type Command, Product } from "../../test/support/product.js";
import { temporaryServers } from "../../test/support/servers.js";
import { CHAINS, FIRST_BLOCK, type Shape } from "./shape.js";

export interface Rig {
  product: Product;
  sql: Database;
  worker: Command;
  chainUrl: string;
  /** Backfills the whole chain, and describes the run. */
  backfill: (...args: string[]) => Promise<string>;
}

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const whole = (value: number): string => Math.round(value).toLocaleString("en-US");

/** Seconds that `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** A process's CPU seconds so far and its peak memory, as Linux counts them. */
export function usageOf({ pid }: Command): { cpu: number; peakMb: number } {
  const [user = 0, system = 0] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return { cpu: (user + system) / Number(execFileSync("getconf", ["CLK_TCK"])), peakMb: Number(peak) / 1024 };
}

/** Runs a case on a chain, servers and a worker of its own, all with their default settings. */
export async function withRig(shape: Shape, run: (rig: Rig) => Promise<void>): Promise<void> {
  const chain = fork(here("chain.ts"), [JSON.stringify(shape)]);
  chain.on("exit", (code) => code && process.exit(code));
  const [[port], servers] = await Promise.all([once(chain, "message") as Promise<[number]>, temporaryServers({}, {})]);
  const chainUrl = `http://127.0.0.1:${port}`;
  const endpoints = CHAINS.map((key) => [rpcSetting(key), `${chainUrl}/${findChain(key)?.chainId ?? 0}`] as const);
  const product = new Product({
    ...servers.environment,
    ...Object.fromEntries(endpoints),
    COINS_API: chainUrl,
    BRIDGES_DIR: here("bridges"),
  });
  const sql = connect(servers.postgres.url);
  const counts = async () =>
    (await fetch(`${chainUrl}/counts`)).json() as Promise<
      Record<"requests" | "calls" | "priceRequests" | "firstAt", number>
    >;
  try {
    await product.run("migrate");
    const worker = product.start("worker");
    await worker.printed(/(worker started)/);
    const backfill = async (...args: string[]) => {
      await counts();
      await product.run(
        "backfill",
        ...args,
        "--chain",
        "ethereum",
        "--from-block",
        FIRST_BLOCK,
        "--to-block",
        FIRST_BLOCK + shape.blocks - 100,
      );
      const [endedAt, { requests, calls, priceRequests, firstAt }] = [Date.now(), await counts()];
      const seconds = (endedAt - firstAt) / 1000;
      const [{ rows }] = await sql<
        [{ rows: number }]
      >`select sum(transfer_count - unpriced_count)::int as rows from bridges.streams`;
      const asked = `${whole(calls)} calls in ${whole(requests)} requests, ${priceRequests} price requests`;
      return `${whole(rows)} transfers in ${seconds.toFixed(1)} s, ${whole(rows / seconds)}/s; ${asked}; ${whole(usageOf(worker).peakMb)} MB`;
    };
    await run({ product, sql, worker, chainUrl, backfill });
  } finally {
    chain.kill();
    await Promise.all([product.killAll(), sql.end({ timeout: 1 })]);
    await servers.discard();
    product.delete();
  }
}
