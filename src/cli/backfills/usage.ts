import { type Command, Option } from "commander";
import { count, numbersOf } from "../arguments.js";
import { BRIDGES, CHAIN, from, FROM_BLOCK, JSON_OUT, REASON, run, to, TO_BLOCK } from "../usage.js";

function addSubcommands(backfills: Command): void {
  backfills
    .command("list", { isDefault: true })
    .description("list the running ones and the latest others, with the calls that each has made")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option("--limit <count>", "how many that have ended", count, 20)
    .option(...JSON_OUT)
    .action(run(() => import("./backfills.js"), "list"));
  backfills
    .command("watch")
    .description("show their progress until they end")
    .argument("[number...]", "by default all that are running", numbersOf("backfills"))
    .action(run(() => import("./backfills.js"), "watch"));
  backfills
    .command("cancel")
    .description("end them; what they have stored stays")
    .argument("[number...]", "as the list shows them", numbersOf("backfills"))
    .option("--all", "all that are running")
    .option(...REASON)
    .action(run(() => import("./backfills.js"), "cancel"));
}

export function addBackfillCommands(program: Command): void {
  program.commandsGroup("History:");
  program
    .command("backfill")
    .description("read a range of history")
    .argument(...BRIDGES)
    .option("--all", "every bridge, also retired ones")
    .option(...CHAIN)
    .option(...from())
    .option(...to("now"))
    .option(...FROM_BLOCK)
    .option(...TO_BLOCK)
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
    .action(run(() => import("./backfill.js")));
  addSubcommands(program.command("backfills").description("list, watch and cancel backfills"));
}
