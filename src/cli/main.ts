#!/usr/bin/env node
import { Command } from "commander";
import { InputError } from "../model/fault.js";
import { block, count, time } from "./arguments.js";
import { loadEnvFile } from "./env-file.js";
import { addWebhookCommands } from "./webhooks-commands.js";

/** A command's code is loaded only when it runs, which keeps `--help` quick. It may return an exit code. */
const run =
  (load: () => Promise<{ default: (...args: never[]) => Promise<unknown> }>) =>
  async (...args: unknown[]) => {
    loadEnvFile();
    const code = await (await load()).default(...(args as never[]));
    if (typeof code === "number") process.exitCode = code;
  };

const CHAIN = ["--chain <chain>", "only this chain"] as const;
const TIMES = "Unix seconds, an ISO date, or an age such as 7d";

const program = new Command("bridgeflow")
  .description("Indexes cross-chain bridge transfers, prices them and serves their volumes.")
  .showHelpAfterError("Add --help for the usage.");

program.commandsGroup("On this machine:");
program
  .command("demo")
  .description("run everything offline, on generated chains")
  .option("--db-port <port>", "for its PostgreSQL", count, 15433)
  .option("--temporal-port <port>", "for its Temporal", count, 7234)
  .option("--ui-port <port>", "for Temporal's UI", count, 8234)
  .action(run(() => import("./demo.js")));
program
  .command("dev")
  .description("run a worker and the API, and the servers that are not configured")
  .option("--starter", "follow a few bridges on real chains")
  .option("--db-port <port>", "for the local PostgreSQL", count, 15432)
  .option("--temporal-port <port>", "for the local Temporal", count, 7233)
  .option("--ui-port <port>", "for Temporal's UI", count, 8233)
  .action(run(() => import("./dev.js")));

program.commandsGroup("Processes:");
program
  .command("migrate")
  .description("bring PostgreSQL and Temporal up to date")
  .action(run(() => import("./migrate.js")));
program
  .command("worker")
  .description("read chains, as workflows ask")
  .action(run(() => import("./worker.js")));
program
  .command("serve")
  .description("serve the HTTP API")
  .action(run(() => import("./serve.js")));

program.commandsGroup("Streams:");
program
  .command("follow")
  .description("keep bridges at their chains' heads")
  .argument("[bridge...]")
  .option("--all", "every active bridge, on chains that have not shut down")
  .option(...CHAIN)
  .option("--from <time>", `begin here: ${TIMES}`, time)
  .option("--from-block <number>", "begin at this block", block)
  .action(run(() => import("./follow.js")));
program
  .command("backfill")
  .description("read a range of history")
  .argument("<bridge...>")
  .option(...CHAIN)
  .option("--from <time>", TIMES, time)
  .option("--to <time>", "up to, but not including, this time (default: now)", time)
  .option("--from-block <number>", "the first block", block)
  .option("--to-block <number>", "the last block", block)
  .option("--reindex", "read covered blocks again, and mend what differs")
  .option("--detach", "start it and return")
  .option("--cancel", "cancel this backfill; what it has stored stays")
  .action(run(() => import("./backfill.js")));
program
  .command("pause")
  .description("pause a bridge's streams and backfills")
  .argument("<bridge>")
  .option(...CHAIN)
  .option("--reason <text>", "why, for whoever finds it paused")
  .action(run(() => import("./pause.js")));
program
  .command("resume")
  .description("undo a pause")
  .argument("<bridge>")
  .option(...CHAIN)
  .action(run(() => import("./resume.js")));

program.commandsGroup("Inspection and repair:");
program
  .command("status")
  .description("show each stream's state, cursor, lag, gaps and last error")
  .argument("[bridge...]")
  .option(...CHAIN)
  .option("--json", "print JSON")
  .action(run(() => import("./status.js")));
program
  .command("verify")
  .description("check coverage, totals, and samples of rows against the chain")
  .argument("[bridge...]")
  .option(...CHAIN)
  .option("--samples <count>", "ranges of 500 blocks to read again, for each stream", count, 20)
  .option("--from-block <number>", "look for gaps and sample from this block", block)
  .option("--to-block <number>", "and up to this one", block)
  .option("--json", "print JSON")
  .action(run(() => import("./verify.js")));
program
  .command("aggregate")
  .description("recompute the totals of a window, and retry its missing prices")
  .argument("[bridge...]")
  .option(...CHAIN)
  .option("--from <time>", `${TIMES} (default: the beginning)`, time)
  .option("--to <time>", "up to, but not including, this time (default: the end)", time)
  .action(run(() => import("./aggregate.js")));
program
  .command("try")
  .description("run a bridge's adapter with no servers, and show what looks wrong")
  .argument("<bridge>")
  .option(...CHAIN)
  .option("--blocks <count>", "the newest blocks (default: the last hour's)", count)
  .option("--from <time>", TIMES, time)
  .option("--to <time>", "up to, but not including, this time (default: now)", time)
  .option("--tx <hash>", "one transaction")
  .option("--json", "print JSON")
  .action(run(() => import("./try.js")));
program
  .command("list")
  .description("list bridges and their chains")
  .option(...CHAIN)
  .option("--json", "print JSON")
  .action(run(() => import("./list.js")));

program.commandsGroup("Subscribers:");
addWebhookCommands(program, (name) => run(async () => ({ default: (await import("./webhooks.js")).commands[name] })));

// As in `bridgeflow list | head`.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  const { explain } = await import("../runtime/secrets.js");
  console.error(`error: ${error instanceof InputError ? error.message : explain(error)}`);
  process.exitCode = 1;
}
// Pools and polls may still be open. Leave once the output is out.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
