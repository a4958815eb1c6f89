import type { Command } from "commander";
import { port } from "../arguments.js";
import { run } from "../usage.js";

export function addProcessCommands(program: Command): void {
  program.commandsGroup("On this machine:");
  program
    .command("demo")
    .description("run everything offline, on generated chains")
    .option("--db-port <port>", "for its PostgreSQL", port, 15433)
    .option("--temporal-port <port>", "for its Temporal", port, 7234)
    .option("--ui-port <port>", "for Temporal's UI", port, 8234)
    .action(run(() => import("./demo.js")));
  program
    .command("dev")
    .description("run a worker and the API, and the servers that are not configured")
    .option("--starter", "follow a few bridges on real chains")
    .option("--db-port <port>", "for the local PostgreSQL", port, 15432)
    .option("--temporal-port <port>", "for the local Temporal", port, 7233)
    .option("--ui-port <port>", "for Temporal's UI", port, 8233)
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
    .description("serve the HTTP API and the console")
    .action(run(() => import("./serve.js")));
}
