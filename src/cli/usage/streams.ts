import type { Command } from "commander";
import { block, time } from "../arguments.js";
import { CHAIN, run, TIMES } from "./common.js";

export function addStreamCommands(program: Command): void {
  program.commandsGroup("Streams:");
  program
    .command("follow")
    .description("keep bridges at their chains' heads")
    .argument("[bridge...]")
    .option("--all", "every active bridge, on chains that have not shut down")
    .option(...CHAIN)
    .option("--from <time>", `begin here: ${TIMES}`, time)
    .option("--from-block <number>", "begin at this block", block)
    .action(run(() => import("../follow.js")));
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
    .action(run(() => import("../backfill.js")));
  program
    .command("pause")
    .description("pause a bridge's streams and backfills")
    .argument("<bridge>")
    .option(...CHAIN)
    .option("--reason <text>", "why, for whoever finds it paused")
    .action(run(() => import("../pause.js")));
  program
    .command("resume")
    .description("undo a pause")
    .argument("<bridge>")
    .option(...CHAIN)
    .action(run(() => import("../resume.js")));
}
