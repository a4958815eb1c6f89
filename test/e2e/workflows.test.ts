import { writeFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Client, Connection } from "@temporalio/client";
import { historyToJSON } from "@temporalio/common/proto-utils";
import { generateWorld } from "../../src/local/generated/world.js";
import { connect } from "../../src/store/database.js";
import { NOWHERE, withProduct } from "../support/product.js";
import { startCoins, startProvider } from "../support/provider.js";
import { temporaryServers } from "../support/servers.js";
import { expectTruth } from "../support/truth.js";
import { eventually } from "../support/waiting.js";

const FOLLOWER = "follow/celer/ethereum";
const ON_ETHEREUM = ["celer", "--chain", "ethereum"];

/** A worker on servers of its own, with histories so short that its workflows soon continue as new. */
const withWorker = (label, use) =>
  withProduct(label, async (product, defer) => {
    const chain = generateWorld({ seed: 5, journeysPerDay: 5000, clock: () => 1_751_000_000 }).ethereum;
    const short = { "limit.historyCount.suggestContinueAsNew": 60 };
    const [provider, coins, servers] = await Promise.all([startProvider(chain), startCoins(), temporaryServers(short)]);
    const sql = connect(servers.postgres.url, { connections: 1 });
    const connection = Connection.lazy({ address: servers.temporal.address });
    defer(() =>
      Promise.all([sql.end(), connection.close(), coins.close(), provider.close(), servers.discard(product.folder)]),
    );
    product.settings = { ...servers.environment, ETHEREUM_RPC: provider.url, COINS_API: coins.url };
    await product.run("migrate");
    const worker = product.start("worker");
    const { workflow } = new Client({ connection });
    const first = chain.head - 300;
    const exactFrom = (from, to = chain.head) =>
      eventually(() =>
        expectTruth(
          sql,
          chain.truth(from, to).filter(({ bridge }) => bridge === "celer"),
          chain.finalized,
        ),
      );
    const stateIs = (id, state) =>
      eventually(async () => {
        const { typedSearchAttributes } = await workflow.getHandle(id).describe();
        expect(typedSearchAttributes.get({ name: "State", type: "KEYWORD" })).toBe(state);
      });
    /** SAVE_HISTORIES=1 writes the fixtures that replay.test.ts reads. */
    async function save(name, id, runId?) {
      if (!process.env.SAVE_HISTORIES) return;
      const json = historyToJSON(await workflow.getHandle(id, runId).fetchHistory());
      const anonymous = JSON.parse(json, (key, value) =>
        /^(identity|stackTrace|normalName|workerControlTaskQueue)$/.test(key) || value?.kind?.endsWith?.("STICKY")
          ? undefined
          : value,
      );
      writeFileSync(`test/histories/${name}.json`, JSON.stringify({ workflowId: id, history: anonymous }));
    }
    await use({ product, chain, provider, servers, sql, worker, workflow, first, exactFrom, stateIs, save });
  });

test.concurrent("a follower takes signals in order through continue-as-new, and a dead chain does not slow it", () =>
  withWorker("Signals", async ({ product, chain, sql, workflow, first, exactFrom, stateIs, save }) => {
    await product.run("follow", "celer", "--chain", "base");
    await product.run("follow", ...ON_ETHEREUM, "--from-block", first);
    await exactFrom(first);
    await stateIs(FOLLOWER, "following");

    const follower = workflow.getHandle(FOLLOWER);
    const { runId } = await follower.describe();
    for (let i = 0; i < 12; i++) await follower.signal(i % 2 ? "pause" : "resume", `reason ${i}`);
    await eventually(async () => {
      expect([...(await sql`select pause_reason from bridges.streams where chain = 'ethereum'`)]).toEqual([
        { pauseReason: "reason 11" },
      ]);
      expect((await follower.describe()).runId).not.toBe(runId);
    });
    await stateIs(FOLLOWER, "paused");
    await save("follow-paused-while-continuing", FOLLOWER, runId);
    expect(await follower.query("status")).toMatchObject({ isPaused: true, cursor: chain.head });

    chain.mine(50);
    await follower.signal("resume");
    await exactFrom(first);
    await stateIs("follow/celer/base", "failing");
    await save("follow-failing", "follow/celer/base");
    expect(await product.run("status")).toMatch(/celer on base: unavailable, .* ago: endpoint 1 \(127\.0\.0\.1:9\)/);

    await follower.cancel();
    await eventually(async () => expect(await product.run("status", ...ON_ETHEREUM)).toMatch(/ethereum +idle/));
    await save("follow-resumed-then-cancelled", FOLLOWER);
  }),
);

test.concurrent("when Temporal's state is wiped, following resumes from PostgreSQL and the crons return", () =>
  withWorker("Wipe", async ({ product, chain, servers, workflow, first, exactFrom, save }) => {
    await product.run("follow", ...ON_ETHEREUM, "--from-block", first);
    await exactFrom(first);
    await servers.wipeTemporal();
    chain.mine(40);
    chain.reorg(60);
    await exactFrom(first);
    await eventually(async () => {
      for (const id of [FOLLOWER, "rollups/hourly", "rollups/daily"]) {
        expect((await workflow.getHandle(id).describe()).status.name).toBe("RUNNING");
      }
    });
    await save("rollups", "rollups");

    product.settings.WEBHOOK_ALLOW_PRIVATE = "true";
    const { id } = JSON.parse(await product.run("webhooks", "create", NOWHERE, "--json"));
    await eventually(async () =>
      expect((await workflow.getHandle(`deliver/${id}`).describe()).historyLength).toBeGreaterThan(4),
    );
    await product.run("webhooks", "delete", id);
    await workflow.getHandle(`deliver/${id}`).result();
    await save("deliver", `deliver/${id}`);
  }),
);

test.concurrent("a backfill waits out a pause, survives Ctrl-C, and has its newest blocks settled later", () =>
  withWorker("Backfill", async ({ product, chain, provider, workflow, exactFrom, stateIs, save }) => {
    const [from, to] = [chain.head - 20_000, chain.head];
    const command = ["backfill", ...ON_ETHEREUM, "--from-block", from, "--to-block", to];
    const id = `backfill/celer/ethereum/${from}-${to}`;
    await product.run("pause", ...ON_ETHEREUM, "--reason", "a test");
    const watcher = product.start(...command);
    await watcher.printed(/celer on ethereum is (paused)/);
    expect(await watcher.stop("SIGINT")).toBe(130);
    expect(watcher.output).toContain("To cancel it: bridgeflow backfills cancel 1");
    await stateIs(id, "paused");
    const { runId } = await workflow.getHandle(id).describe();

    provider.faults = { lateLogs: 30 };
    await product.run("resume", "CELER");
    expect(await product.run(...command)).toContain(`blocks ${from}-${to} are stored and priced`);
    await save("backfill-paused-then-resumed", id, runId);
    provider.faults = {};
    chain.mine(100);
    await exactFrom(from, to);
    await stateIs(`settle/celer/ethereum/${from}-${to}`, "done");
    await save("settle", `settle/celer/ethereum/${from}-${to}`);
    expect(await product.run("verify")).toContain("celer on ethereum: ok");

    provider.faults = { pruned: { before: from, as: "error" } };
    const pruned = product.start("backfill", ...ON_ETHEREUM, "--from-block", from - 10, "--to-block", to);
    expect(await pruned.exited).toBe(1);
    expect(pruned.output).toMatch(/failed: at block \d+: .*pruned history unavailable\. Add an archive node/);
  }),
);

test.concurrent("bridges share a backfill that stops at its budget, goes on, and waits only for the paused one", () =>
  withWorker("Party", async ({ product, chain, provider, sql, stateIs, save }) => {
    const [from, to] = [chain.finalized - 6000, chain.finalized - 100];
    const range = `--chain ethereum --from-block ${from} --to-block ${to}`;
    const command = `backfill across celer ${range}`.split(" ");
    const id = `backfill/across+celer/ethereum/${from}-${to}`;
    const exact = (...bridges) =>
      expectTruth(
        sql,
        chain.truth(from, to).filter(({ bridge }) => bridges.includes(bridge)),
        chain.finalized,
      );
    provider.faults = { maxRange: 100 };
    expect(await product.run(...command, "--estimate")).toMatch(/5,901 blocks to read .*: about \d+ calls and/);

    await product.run("pause", "across", "--chain", "ethereum");
    const poor = product.start(...command, "--max-calls", 60);
    expect(await poor.exited).toBe(1);
    expect(poor.output).toMatch(/across, celer on ethereum stopped at its budget, after \d\d calls/);
    expect(poor.output).toContain(`\n  bridgeflow ${command.join(" ")}\n`);
    await save("backfill-over-budget", id);

    expect(await product.run(...command, "--detach")).toContain("bridgeflow backfills watch 2");
    await stateIs(id, "paused");
    await exact("celer");
    expect(await product.run("backfills")).toMatch(/2 +across, celer on ethereum .* paused .*\n1 .* over-budget /);
    expect(await product.run("stop", "across")).toContain("Backfill 2 reads other bridges too");
    const watcher = product.start("backfills", "watch", "#2");
    await watcher.printed(/only (paused) ones are left/);
    await product.run("resume", "across");
    expect(await watcher.exited).toBe(0);
    await exact("celer", "across");
    await save("backfill-of-a-party", id);

    // A reindex cannot tell from coverage where it stopped.
    const repair = product.start(...command, "--reindex", "--max-calls", 100);
    expect(await repair.exited).toBe(1);
    expect(Number(/--from-block (\d+) .* --reindex/.exec(repair.output)[1])).toBeGreaterThan(from);

    await product.run("pause", "celer");
    await product.run("backfill", ...ON_ETHEREUM, "--from-block", from - 50, "--to-block", to, "--detach");
    expect(await product.run("backfills", "cancel", "--all")).toContain("Cancelled 4, celer on ethereum");
    await eventually(async () => expect(await product.run("backfills", "celer")).toMatch(/4 .* cancelled /));
    expect(await product.run("log", "celer")).toMatch(/cancel .*backfill 4[^]*reindex .*backfill 3/);
  }),
);

test.concurrent("a stopped stream stays stopped through `follow --all`, and starts again by name", () =>
  withWorker("Stop", async ({ product, chain, workflow, first, exactFrom }) => {
    const state = async () => (await workflow.getHandle(FOLLOWER).describe()).status.name;
    await product.run("follow", ...ON_ETHEREUM, "--from-block", first);
    await exactFrom(first);
    expect(await product.run("stop", ...ON_ETHEREUM, "--reason", "shut down")).toContain("Stopped celer on ethereum");
    await product.run("stop", "celer", "--chain", "flow");
    expect(await product.run("follow", "--all", "--chain", "flow")).toContain("Left out 1 stopped stream");
    expect([await state(), await product.run("status", ...ON_ETHEREUM)]).toEqual([
      "TERMINATED",
      expect.stringMatching(/ethereum +stopped/),
    ]);
    chain.mine(30);
    await product.run("follow", ...ON_ETHEREUM);
    await exactFrom(first);
    expect(await product.run("status", ...ON_ETHEREUM)).toMatch(/ethereum +(following|catching-up)/);
  }),
);

test.concurrent("two bridges that fail in different ranges end their backfill with the cause", () =>
  withWorker("Both fail", async ({ product, chain, provider }) => {
    const from = chain.head - 3000;
    const blocks = (first, last) => ["--chain", "ethereum", "--from-block", from + first, "--to-block", from + last];
    await product.run("backfill", "celer", ...blocks(0, 499));
    await product.run("backfill", "across", ...blocks(500, 999));
    provider.faults = { pruned: { before: chain.head, as: "error" } };
    const both = product.start("backfill", "celer", "across", ...blocks(0, 999));
    expect(await both.exited).toBe(1);
    expect(both.output).toMatch(/failed: .*pruned history unavailable/);
  }),
);

test.concurrent("what a cancelled backfill stored above finality is still settled", () =>
  withWorker("Cancelled", async ({ product, chain, sql, stateIs, workflow }) => {
    const range = ["--chain", "ethereum", "--from-block", chain.head - 20, "--to-block", chain.head];
    await product.run("backfill", "celer", ...range);
    await product.run("pause", "celer");
    const [from, to] = [chain.head - 40, chain.head];
    await product.run("backfill", ...ON_ETHEREUM, "--from-block", from, "--to-block", to, "--detach");
    await stateIs(`backfill/celer/ethereum/${from}-${to}`, "paused");
    await workflow.getHandle(`settle/celer/ethereum/${to - 20}-${to}`).terminate();
    await product.run("backfills", "cancel", 2);
    chain.mine(100);
    await product.run("resume", "celer");
    await eventually(async () => {
      expect([...(await sql`select from_block::int, settled from bridges.coverage`)]).toEqual([
        { fromBlock: to - 20, settled: true },
      ]);
    });
  }),
);
