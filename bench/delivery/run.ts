// How long events take from their write to a subscriber, through the built product. All traffic is on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism, cpus, loadavg } from "node:os";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { table } from "../../src/cli/output.js";
import { Webhooks } from "../../src/delivery/webhooks/webhooks.js";
import { readSettings } from "../../src/runtime/settings.js";
import { setFollowing } from "../../src/store/control.js";
import { connect } from "../../src/store/database.js";
import { numbers, Writer } from "../../test/delivery/chain.js";
import { type FeedMessage, transports } from "../../test/delivery/feed-client.js";
import { withProduct } from "../../test/support/product.js";
import { temporaryServers } from "../../test/support/servers.js";
import { eventually } from "../../test/support/waiting.js";

const [ENDPOINTS, CLIENTS] = [50, 2000];
const [COMMITS_A_SECOND, TRANSFERS_A_COMMIT] = [4, 5];
const [WARM_UP_SECONDS, SECONDS] = [3, 20];
const GOAL_MS = 1000;

/** Writes transfers at a steady rate, and times each one's first arrival at each subscriber. */
class Stopwatch {
  readonly #writtenAt = new Map<number, number>();
  #delays: number[] = [];
  #count = 0;

  constructor(private readonly writer: Writer) {}

  subscriber(): (message: FeedMessage) => void {
    const had = new Set<number>();
    return ({ data }) => {
      const transfer = Number(data.amount);
      const writtenAt = this.#writtenAt.get(transfer);
      if (writtenAt === undefined || had.has(transfer)) return;
      had.add(transfer);
      this.#delays.push(performance.now() - writtenAt);
    };
  }

  async measure(name: string, subscribers: number) {
    await this.#run(WARM_UP_SECONDS, subscribers);
    const seconds = await this.#run(SECONDS, subscribers);
    const delays = Float64Array.from(this.#delays).sort();
    const at = (share: number) => Math.round(Number(delays[Math.ceil(share * delays.length) - 1]));
    const rate = Math.round(delays.length / seconds);
    return { name, subscribers, messages: delays.length, rate, median: at(0.5), p99: at(0.99), worst: at(1) };
  }

  /** Returns how long the writing took. It throws unless every subscriber gets every transfer. */
  async #run(seconds: number, subscribers: number): Promise<number> {
    this.#delays = [];
    const [start, commits] = [performance.now(), seconds * COMMITS_A_SECOND];
    for (let commit = 1; commit <= commits; commit++) {
      const transfers = numbers(TRANSFERS_A_COMMIT, this.#count + 1);
      this.#count += TRANSFERS_A_COMMIT;
      // From before the transaction begins, so a delay includes the write itself.
      for (const transfer of transfers) this.#writtenAt.set(transfer, performance.now());
      await this.writer.mine(transfers);
      await sleep(Math.max(0, start + (1000 * commit) / COMMITS_A_SECOND - performance.now()));
    }
    const took = (performance.now() - start) / 1000;
    const expected = commits * TRANSFERS_A_COMMIT * subscribers;
    await eventually(() => {
      if (this.#delays.length < expected) throw new Error(`${this.#delays.length} of ${expected} messages arrived.`);
    }, 30);
    return took;
  }
}

async function startEndpoint(hear: (message: FeedMessage) => void): Promise<string> {
  const server = createServer((request, response) => {
    void json(request).then((message) => {
      hear(message as FeedMessage);
      response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

await withProduct("The benchmark", async (product, defer) => {
  const servers = await temporaryServers();
  const sql = connect(servers.postgres.url);
  defer(() => sql.end().then(() => servers.discard()));
  product.settings = { ...servers.environment, WEBHOOK_ALLOW_PRIVATE: "true" };
  await product.run("migrate");
  const writer = await Writer.open(sql);
  // Its transfers come from here, and not from a chain.
  await setFollowing(sql, [writer.key], false);
  const stopwatch = new Stopwatch(writer);

  const webhooks = new Webhooks(sql, readSettings(product.settings));
  for (let i = 0; i < ENDPOINTS; i++) await webhooks.create({ url: await startEndpoint(stopwatch.subscriber()) });
  const worker = product.start("worker");
  await worker.printed(/worker started/);
  const results = [await stopwatch.measure("webhooks", ENDPOINTS)];
  await worker.stop();

  const api = await product.start("serve").printed(/API is at (\S+),/);
  await pLimit(200).map(numbers(CLIENTS), (i) =>
    transports[i % 2 ? "SSE" : "WebSocket"](`${api}/v1/feed`, stopwatch.subscriber()),
  );
  results.push(await stopwatch.measure("feeds, half SSE and half WebSocket", CLIENTS));

  const titles = ["", "SUBSCRIBERS", "MESSAGES", "A SECOND", "MEDIAN MS", "P99 MS", "WORST MS"];
  console.log(table(titles, results.map(Object.values<string | number>)));
  console.log(
    `${availableParallelism()} × ${cpus()[0]?.model ?? "CPU"}, load ${Number(loadavg()[0]).toFixed(1)}, Node ${process.version}`,
  );
  if (results.some(({ p99 }) => p99 > GOAL_MS)) {
    console.error(`The 99th percentile is over the goal of ${GOAL_MS} ms.`);
    process.exitCode = 1;
  }
});
process.exit();
