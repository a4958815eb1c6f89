import { setTimeout as sleep } from "node:timers/promises";

/** Runs `work` for as long as there is any, `lanes` at a time. `work` must take its share before it first waits. */
export async function drain(lanes: number, hasWork: () => boolean, work: () => Promise<void>): Promise<void> {
  const running = new Set<Promise<unknown>>();
  for (;;) {
    while (running.size < lanes && hasWork()) {
      const task: Promise<unknown> = work().then(() => running.delete(task));
      running.add(task);
    }
    if (running.size === 0) return;
    await Promise.race(running);
  }
}

/** Waits for `work`, but no longer than `ms`. The work goes on. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  } finally {
    clearTimeout(timer);
  }
}

/** Calls `work` every `ms` until the signal aborts. `work` handles its own errors. */
export async function every(ms: number, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    await work();
    await sleep(ms, undefined, { signal }).catch(() => undefined);
  }
}

/** Turns calls for one key each, made in the same turn of the event loop, into one call for all. */
export function batched<K, V>(loadAll: (keys: K[]) => Promise<V[]>): (key: K) => Promise<V> {
  let batch: { places: Map<K, number>; values: Promise<V[]> } | undefined;
  return async (key) => {
    if (!batch) {
      const places = new Map<K, number>();
      const values = new Promise(setImmediate).then(() => {
        batch = undefined;
        return loadAll([...places.keys()]);
      });
      batch = { places, values };
    }
    const { places, values } = batch;
    const place = places.get(key) ?? places.size;
    places.set(key, place);
    return (await values)[place] as V;
  };
}
