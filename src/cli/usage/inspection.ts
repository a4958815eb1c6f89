import type { Command } from "commander";
import { block, count, time } from "../arguments.js";
import { CHAIN, run, TIMES } from "./common.js";
import { addMovingCommands } from "./moving.js";

export function addInspectionCommands(program: Command): void {
  program.commandsGroup("Inspection and repair:");
  program
    .command("status")
    .description("show each stream's state, cursor, lag, gaps and last error")
    .argument("[bridge...]")
    .option(...CHAIN)
    .option("--json", "print JSON")
    .action(run(() => import("../status.js")));
  program
    .command("verify")
    .description("check coverage, totals, and samples of rows against the chain")
    .argument("[bridge...]")
    .option(...CHAIN)
    .option("--samples <count>", "ranges of 500 blocks to read again, for each stream", count, 20)
    .option("--from-block <number>", "look for gaps and sample from this block", block)
    .option("--to-block <number>", "and up to this one", block)
    .option("--json", "print JSON")
    .action(run(() => import("../verify.js")));
  program
    .command("aggregate")
    .description("recompute the totals of a window, and retry its missing prices")
    .argument("[bridge...]")
    .option(...CHAIN)
    .option("--from <time>", `${TIMES} (default: the beginning)`, time)
    .option("--to <time>", "up to, but not including, this time (default: the end)", time)
    .action(run(() => import("../aggregate.js")));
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
    .action(run(() => import("../try.js")));
  program
    .command("list")
    .description("list bridges and their chains")
    .option(...CHAIN)
    .option("--json", "print JSON")
    .action(run(() => import("../list.js")));

  addMovingCommands(program);
}
