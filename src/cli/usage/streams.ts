import { type Command, Option } from "commander";
import { block, count, counts, time } from "../arguments.js";
import { CHAIN, run, TIMES } from "./common.js";

const REASON = ["--reason <text>", "why, for the log"] as const;

function addBackfillsCommands(backfills: Command): void {
  const action = (name: "list" | "watch" | "cancel") =>
    run(async () => ({ default: (await import("../backfills.js")).commands[name] }));
  backfills
    .command("list", { isDefault: true })
    .description("list the running ones and the latest others, with the calls that each has made")
    .argument("[bridge...]")
    .option(...CHAIN)
    .option("--limit <count>", "how many that have ended", count, 20)
    .option("--json", "print JSON")
    .action(action("list"));
  backfills
    .command("watch")
    .description("show their progress until they end")
    .argument("[number...]", "by default all that are running", counts, [])
    .action(action("watch"));
  backfills
    .command("cancel")
    .description("end them; what they have stored stays")
    .argument("[number...]", "as the list shows them", counts, [])
    .option("--all", "all that are running")
    .option(...REASON)
    .action(action("cancel"));
}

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
    .argument("[bridge...]")
    .option("--all", "every bridge, also retired ones")
    .option(...CHAIN)
    .option("--from <time>", TIMES, time)
    .option("--to <time>", "up to, but not including, this time (default: now)", time)
    .option("--from-block <number>", "the first block", block)
    .option("--to-block <number>", "the last block", block)
    .option("--reindex", "read covered blocks again, and mend what differs")
    .option("--max-calls <count>", "stop before making more calls than this, on all chains together", count)
    .addOption(
      new Option("--estimate", "show the calls and the time that it would take").conflicts(["cancel", "detach"]),
    )
    .addOption(
      new Option("--dry-run", "with --reindex: show what would change").conflicts(["cancel", "detach", "estimate"]),
    )
    .option("--json", "print the estimate or the dry run as JSON")
    .option(...REASON)
    .option("--detach", "start it and return")
    .option("--cancel", "cancel this backfill; what it has stored stays")
    .action(run(() => import("../backfill.js")));
  addBackfillsCommands(program.command("backfills").description("list, watch and cancel backfills"));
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
    .option(...REASON)
    .action(run(() => import("../resume.js")));
  program
    .command("stop")
    .description("stop following a bridge for good; its transfers stay")
    .argument("<bridge>")
    .option(...CHAIN)
    .option(...REASON)
    .action(run(() => import("../stop.js")));
}
