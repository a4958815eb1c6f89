// Loaded into each process. What is left after a full collection shows a leak long before the resident size does.
import process from "node:process";
import { setInterval } from "node:timers";
import { isMainThread } from "node:worker_threads";

function report() {
  globalThis.gc();
  const { rss, heapUsed, external } = process.memoryUsage();
  console.log(`memory ${rss} ${heapUsed + external}`);
}

if (isMainThread) setInterval(report, 10_000).unref();
