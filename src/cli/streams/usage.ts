import type { Command } from "commander";
import { BRIDGE, BRIDGES, CHAIN, from, FROM_BLOCK, REASON, run } from "../usage.js";

export function addStreamCommands(program: Command): void {
  program.commandsGroup("Streams:");
  program
    .command("follow")
    .description("keep bridges at their chains' heads")
    .argument(...BRIDGES)
    .option("--all", "every active bridge, on chains that have not shut down")
    .option(...CHAIN)
    .option(...from("where it stopped, or else the head"))
    .option(...FROM_BLOCK)
    .action(run(() => import("./follow.js")));
  program
    .command("pause")
    .description("pause a bridge's streams and backfills")
    .argument(...BRIDGE)
    .option(...CHAIN)
    .option("--reason <text>", "why, for whoever finds it paused")
    .action(run(() => import("./pause.js"), "pause"));
  program
    .command("resume")
    .description("undo a pause")
    .argument(...BRIDGE)
    .option(...CHAIN)
    .option(...REASON)
    .action(run(() => import("./pause.js"), "resume"));
  program
    .command("stop")
    .description("stop following a bridge for good; its transfers stay")
    .argument(...BRIDGE)
    .option(...CHAIN)
    .option(...REASON)
    .action(run(() => import("./stop.js")));
}
