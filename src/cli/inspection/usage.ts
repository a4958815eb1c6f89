import type { Command } from "commander";
import { block, count } from "../arguments.js";
import { BRIDGE, BRIDGES, CHAIN, from, JSON_OUT, run, to } from "../usage.js";

export function addInspectionCommands(program: Command): void {
  program.commandsGroup("Inspection:");
  program
    .command("status")
    .description("show each stream's state, cursor, lag, gaps and last error")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option(...JSON_OUT)
    .action(run(() => import("./status.js")));
  program
    .command("verify")
    .description("check coverage, totals, and samples of rows against the chain")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option("--samples <count>", "ranges of 500 blocks to read again, for each stream", count, 20)
    .option("--from-block <number>", "look for gaps and sample from this block", block)
    .option("--to-block <number>", "and up to this one", block)
    .option(...JSON_OUT)
    .action(run(() => import("./verify.js")));
  program
    .command("try")
    .description("run a bridge's adapter with no servers, and show what looks wrong")
    .argument(...BRIDGE)
    .option(...CHAIN)
    .option("--blocks <count>", "the newest blocks (default: the last hour's)", count)
    .option(...from())
    .option(...to("now"))
    .option("--tx <hash>", "one transaction")
    .option(...JSON_OUT)
    .action(run(() => import("./try.js")));
  program
    .command("list")
    .description("list bridges and their chains")
    .option(...CHAIN)
    .option(...JSON_OUT)
    .action(run(() => import("./list.js")));
}
