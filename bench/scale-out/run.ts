// Three workers and two API replicas, under reorgs, provider faults and rolling restarts. All traffic is on loopback.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { table } from "../../src/cli/output.js";
import { Random } from "../../src/local/generated/random.js";
import { messageOf } from "../../src/model/fault.js";
import { connect } from "../../src/store/database.js";
import { withProduct } from "../../test/support/product.js";
import { temporaryServers } from "../../test/support/servers.js";
import { expectTruth } from "../../test/support/truth.js";
import { eventually } from "../../test/support/waiting.js";
import { checkHistories, checkMemory, checkReplicas, SHORT_HISTORIES } from "./checks.js";
import { Fleet } from "./fleet.js";
import { startStage } from "./stage.js";
import { checkSubscriber, type Subscriber, subscribeByFeed, subscribeByWebhook } from "./subscribers.js";

const [minutes = 20, seed = 1] = process.argv.slice(2).map(Number);
if (!(minutes >= 2 && minutes <= 1440) || !Number.isInteger(seed)) {
  console.error("Usage: npm run bench:scale-out -- [minutes, from 2 to 1440] [seed]");
  process.exit(1);
}
const SECONDS = minutes * 60;
const RESTART_EVERY_SECONDS = Math.min(45, SECONDS / 8);

await withProduct(`The scale-out run of seed ${seed}`, async (product, defer) => {
  const random = new Random(seed, "scale-out");
  const note = (line: string) => {
    appendFileSync(join(product.folder, "story.log"), `${new Date().toISOString()} ${line}\n`);
  };
  const [stage, servers] = await Promise.all([startStage(seed, SECONDS), temporaryServers(SHORT_HISTORIES)]);
  const sql = connect(servers.postgres.url, { connections: 1 });
  defer(() => Promise.all([sql.end(), stage.close()]).then(() => servers.discard(product.folder)));
  const fleet = await Fleet.start(product, { ...servers.environment, ...stage.environment });

  const subscribers: Subscriber[] = [await subscribeByWebhook(fleet, random)];
  for (const transport of ["SSE", "WebSocket"] as const) subscribers.push(await subscribeByFeed(fleet, transport));
  defer(() => Promise.all(subscribers.map((subscriber) => subscriber.close())));

  for (const { chain, bridges, first } of stage.parts) {
    await product.run("follow", ...bridges, "--chain", chain.name, "--from-block", first);
  }
  // The chains stand still until now, which fixes the block above which transfers are news.
  const streams = stage.parts.flatMap(({ bridges }) => bridges).length;
  const atHead = () => sql`select from bridges.streams where upper(covered) = news_from`;
  await eventually(async () => assert.equal((await atHead()).length, streams, "Streams at the head"));

  console.log(`${streams} streams, for ${minutes} minutes. The logs are in ${product.folder}`);
  let endsAt = Date.now() + SECONDS * 1000;
  const counts = { reorgs: 0, backfills: 0, restarts: 0, reads: 0 };
  async function repeat(seconds: number, act: () => unknown): Promise<void> {
    try {
      while (Date.now() + seconds * 1000 < endsAt) await Promise.all([sleep(seconds * 1000), act()]);
    } catch (error) {
      // The other loops end too, so that none starts a process after the clean-up.
      endsAt = 0;
      throw error;
    }
  }

  stage.play();
  const loops = await Promise.allSettled([
    repeat(5, () => note(`faults ${JSON.stringify(stage.changeFaults())}`)),
    repeat(7, () => note(`reorg ${++counts.reorgs}: ${stage.reorg()}`)),
    repeat(20, async () => {
      const { bridges, ...order } = stage.nextBackfill();
      note(`backfill ${JSON.stringify(order)}`);
      const parties = random.chance(0.5) ? [bridges.join()] : bridges;
      for (const bridge of parties) await fleet.post("/v1/backfills", { bridge, ...order });
      counts.backfills += parties.length;
    }),
    repeat(RESTART_EVERY_SECONDS, async () => note(`restart ${++counts.restarts}: ${await fleet.restartNext()}`)),
    repeat(1, async () => (counts.reads += await fleet.read(random))),
  ]);
  for (const loop of loops) if (loop.status === "rejected") throw loop.reason;
  await sleep(Math.max(0, endsAt - Date.now()));
  const memory = fleet.memoryOfSpared();
  note("the spared processes restart too");
  counts.restarts += await fleet.restartSpared();
  const { truth, news, finalized } = stage.calm();
  note("calm");

  const checks: Record<string, () => Promise<string> | string> = {
    "Rows and totals are exact": async () => {
      await eventually(() => expectTruth(sql, truth, finalized), 180, 3000);
      const { length } = await sql`select from bridges.transfers where status = 'reorged'`;
      assert(length > 0, "No reorg undid a stored transfer, so the run proves too little.");
      return `${truth.length} transfers, and ${length} reorged`;
    },
    "Replicas answer alike": () => eventually(() => checkReplicas(fleet, truth), 30, 2000),
    ...Object.fromEntries(
      subscribers.map((subscriber) => [
        `No event is lost by ${subscriber.name}`,
        () => eventually(() => checkSubscriber(subscriber, sql, news, finalized), 90, 2000),
      ]),
    ),
    "Memory is flat": () => checkMemory(memory),
    "Histories are bounded": () => eventually(() => checkHistories(servers.temporal.address), 60, 3000),
    "Processes end only when told to": () => fleet.stop(),
  };
  const results = [];
  for (const [name, check] of Object.entries(checks)) {
    try {
      results.push([name, "holds", await check()]);
    } catch (error) {
      console.error(`${name}: ${messageOf(error)}`);
      results.push([name, "FAILS", "see above"]);
    }
  }
  const happened = Object.entries(counts).map(([what, count]) => `${count} ${what}`);
  console.log(`${happened.join(", ")}\n\n${table(["Check", "Result", "Measured"], results)}`);
  assert(
    results.every(([, result]) => result === "holds"),
    "A check failed.",
  );
});
