import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { Client, Connection } from "@temporalio/client";
import { Random } from "../../src/local/generated/random.js";
import { generateWorld } from "../../src/local/generated/world.js";
import { connect } from "../../src/store/database.js";
import { withProduct } from "../support/product.js";
import { hasZeroHash, startCoins, startProvider, ZERO_HASH } from "../support/provider.js";
import { temporaryServers } from "../support/servers.js";
import { habitsOf, priceTroublesOf, troublesOf } from "../support/troubles.js";
import { expectTruth } from "../support/truth.js";
import { eventually } from "../support/waiting.js";

/** Such as `7`, `1-100` or `3,8-9`. */
function seedsOf(list: string): number[] {
  if (!/^\d+(-\d+)?(,\d+(-\d+)?)*$/.test(list)) throw new Error("SEEDS must look like 7, 1-100 or 3,8-9.");
  return list.split(",").flatMap((part) => {
    const [first, last = first] = part.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  });
}

/** One reads its own events, and the other any token's transfers. */
const BRIDGES = ["celer", "polygon"];
/** Twenty minutes before a new month, so that the run crosses an hour, a day and a partition. */
const START = Date.UTC(2025, 5, 30, 23, 40) / 1000;
const HISTORY = 4000;
const TURNS = 14;
const TURN_MS = 500;

const simulate = (seed: number) =>
  withProduct(`Seed ${seed} (run it again with SEEDS=${seed})`, async (product, defer) => {
    const random = new Random(seed, "simulation");
    const note = (...words: unknown[]) => {
      appendFileSync(join(product.folder, "story.log"), `${new Date().toISOString()} ${JSON.stringify(words)}\n`);
    };

    const chain = generateWorld({ seed, journeysPerDay: 15_000, clock: () => START }).ethereum;
    const zeroTxHashes = random.chance(0.2);
    const habits = Array.from({ length: random.between(1, 2) }, () => ({ ...habitsOf(random), zeroTxHashes }));
    const providers = await Promise.all(habits.map((faults, i) => startProvider(chain, faults, seed + i)));
    const [coins, servers] = await Promise.all([startCoins({}, seed), temporaryServers()]);
    const sql = connect(servers.postgres.url, { connections: 1 });
    defer(() => Promise.all([sql.end(), coins.close(), ...providers.map((provider) => provider.close())]));
    defer(() => servers.discard(product.folder));
    note("habits", habits, "head", chain.head);

    const ETHEREUM_RPC = providers.map(({ url }) => url).join();
    product.settings = { ...servers.environment, ETHEREUM_RPC, COINS_API: coins.url, LOG_LEVEL: "debug" };
    await product.run("migrate");
    const workers = [product.start("worker"), product.start("worker")];

    // An order that finds a server down fails, and its operator gives it again.
    const order = (...args) => {
      note("order", ...args);
      return eventually(() => product.run(...args, "--chain", "ethereum"));
    };
    const backfill = (from, to, ...flags) =>
      order("backfill", ...BRIDGES, "--from-block", from, "--to-block", to, "--detach", ...flags);
    const [first, head] = [chain.head - HISTORY, chain.head];
    await order("follow", ...BRIDGES, "--from-block", head - random.between(100, 1000));
    // Or the first reorgs would find nothing to undo.
    await eventually(async () => {
      expect(await sql`select from bridges.coverage where to_block = ${head}`).toHaveLength(BRIDGES.length);
    });

    const restart = async ({ daemon }, downMs) => {
      await daemon.kill();
      await sleep(downMs);
      await daemon.start();
    };
    const restartWorker = async (i) => {
      await workers[i].stop("SIGKILL");
      workers[i] = product.start("worker");
    };
    const upsets = Object.entries({
      "kill a worker": () => restartWorker(random.between(0, 1)),
      "kill PostgreSQL": () => restart(servers.postgres, random.between(0, 1500)),
      "kill Temporal": () => restart(servers.temporal, random.between(0, 1500)),
      "reorg past finality": () => chain.reorg(random.between(70, 400)),
      reindex: () => backfill(head - random.between(500, HISTORY), head - 50, "--reindex"),
    }).flatMap(([name, act]) => (random.chance(0.65) ? { name, act, turn: random.between(2, TURNS - 1) } : []));

    const underWay = [backfill(first, head - random.between(1100, 2000)), backfill(head - 2500, head - 50)];
    for (let turn = 0; turn < TURNS; turn++) {
      chain.mine(random.between(1, 25));
      const depth = random.chance(0.3) ? random.between(1, 60) : 0;
      if (depth) chain.reorg(depth);
      if (turn % 2 === 0) {
        providers.forEach(
          (provider, i) =>
            (provider.faults = { ...habits[i], ...troublesOf(random), delayMs: random.between(20, 150) }),
        );
        coins.faults = priceTroublesOf(random);
      }
      const due = upsets.filter((upset) => upset.turn === turn);
      const faults = [...providers, coins].map(({ faults }) => faults);
      note("head", chain.head, "reorg", depth, ...due.map(({ name }) => name), faults);
      underWay.push(...due.map(({ act }) => act()));
      await sleep(TURN_MS);
    }
    providers.forEach((provider, i) => (provider.faults = habits[i]));
    coins.faults = {};
    await Promise.all(underWay);
    // Logs that came late are found when their blocks become final.
    chain.mine(100);
    note("calm", "head", chain.head);

    const truth = chain
      .truth(first)
      .filter(({ bridge }) => BRIDGES.includes(bridge))
      .map((each) => (zeroTxHashes && hasZeroHash(each.txHash) ? { ...each, txHash: ZERO_HASH } : each));
    expect(truth.length).toBeGreaterThan(500);
    const connection = Connection.lazy({ address: servers.temporal.address });
    defer(() => connection.close());
    const { workflow } = new Client({ connection });
    const unfinished = 'ExecutionStatus = "Failed" or (WorkflowType = "backfill" and ExecutionStatus = "Running")';
    const isExact = async () => {
      note("calls", ...providers.map(({ calls }) => calls));
      note("streams", await sql`select bridge, covered, settled, epoch, error from bridges.streams order by 1`);
      await expectTruth(sql, truth, chain.finalized);
      expect((await workflow.count(unfinished)).count).toBe(0);
    };
    await eventually(isExact, 90, 1000).catch(async (error) => {
      await product.start("status").exited;
      throw error;
    });
    note("exact", truth.length, await sql`select count(*) as reorged from bridges.transfers where status = 'reorged'`);
  });

test.concurrent.each(seedsOf(process.env.SEEDS ?? "1-3"))(
  "seed %i: a follower and overlapping backfills end exact, through faults, reorgs and kills",
  simulate,
  300_000,
);
