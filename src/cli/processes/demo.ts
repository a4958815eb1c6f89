import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GENERATED_BRIDGES } from "../../local/generated/bridges.js";
import { generateWorld, serveWorld } from "../../local/generated/world.js";
import { adoptDemo, DEMO_FOLDER } from "../../local/joining.js";
import { spellStream } from "../../model/stream.js";
import { counted } from "../../model/text.js";
import { DAY, dayOf, now } from "../../model/time.js";
import type { Database } from "../../store/database.js";
import { markAsGenerated } from "../../store/generated.js";
import { streamStatuses } from "../../store/status.js";
import { LocalRun, openToAnalysts, type Ports, printAddresses } from "./local-run.js";

const SEED = 1;
const DAYS = 30;
const REORG_EVERY_MS = 300_000;

const STREAMS = GENERATED_BRIDGES.flatMap(({ name, contracts }) =>
  Object.keys(contracts).map((chain) => ({ bridge: name, chain })),
);

/** Waits until no stream of the demo's is behind, and counts the transfers. */
async function caughtUp(sql: Database): Promise<number> {
  for (;;) {
    await sleep(1000);
    const statuses = (await streamStatuses(sql)).filter((status) =>
      STREAMS.some((stream) => spellStream(stream) === spellStream(status)),
    );
    if (statuses.some(({ state }) => state === "catching-up" || state === "stalled" || state === "failing")) continue;
    return statuses.reduce((sum, { transfers }) => sum + transfers, 0);
  }
}

export default async function demo(ports: Ports): Promise<void> {
  const run = new LocalRun();
  await run.until(async () => {
    console.log(`Starting the demo, in ${DEMO_FOLDER}. Its chains, transfers and prices are GENERATED, not real.`);
    const servers = await run.startServers(DEMO_FOLDER, ports);
    const chains = generateWorld({ seed: SEED });
    const world = await serveWorld(chains);
    // A user's own chains would bring their own endpoints.
    const BRIDGES_DIR = resolve(DEMO_FOLDER, "no-bridges");
    mkdirSync(BRIDGES_DIR, { recursive: true });
    const environment = { ...servers.environment, ...world.environment, BRIDGES_DIR };
    adoptDemo(environment);

    const { api, sql, control } = await run.startProduct({ "x-bridgeflow-data": "generated" });
    await markAsGenerated(sql);
    await control.follow(STREAMS, { time: dayOf(now()) - DAYS * DAY });
    servers.publish(environment);
    printAddresses(api, servers, await openToAnalysts(sql, servers));
    console.log(`Indexing ${DAYS} days of ${GENERATED_BRIDGES.map(({ name }) => name).join(", ")}…`);
    console.log(`Caught up, with ${counted(await caughtUp(sql), "generated transfer")}. New ones keep coming.`);
    const reorg = () => Object.values(chains).forEach((chain) => chain.reorgNewest());
    reorg();
    setInterval(reorg, REORG_EVERY_MS).unref();
  });
}
