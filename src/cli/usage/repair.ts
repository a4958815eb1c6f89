import { type Command, InvalidArgumentError, Option } from "commander";
import { block, count, time } from "../arguments.js";
import { CHAIN, run, TIMES } from "./common.js";

const REASON = ["--reason <text>", "why, for the log"] as const;
const JSON_OUT = ["--json", "print JSON"] as const;

/** With or without the "#" that is printed before them. */
function withholdingIds(typed: string, before: number[] = []): number[] {
  const ids = typed.split(",").map((id) => /^\s*#?(\d{1,9})\s*$/.exec(id)?.[1]);
  if (ids.includes(undefined)) throw new InvalidArgumentError("Give its number. `bridgeflow withheld` lists them.");
  return [...before, ...ids.map(Number)];
}

const withholding = (name: "withhold" | "release" | "withheld") =>
  run(async () => ({ default: (await import("../withhold.js"))[name] }));

function addTokenCommands(program: Command): void {
  const token = program.command("token").description("override how a token is priced");
  const add = (name: "override" | "reset" | "list", description: string) =>
    token
      .command(name)
      .description(description)
      .option(...JSON_OUT)
      .action(run(async () => ({ default: (await import("../token.js"))[name] })));
  const named = (command: Command) =>
    command
      .argument("<chain>")
      .argument("<token>", "its address, or a symbol that only it has there")
      .option(...REASON);

  named(add("override", "change how it is priced, and reprice its history"))
    .option("--price-key <key>", "take the price of this coin, such as coingecko:tether")
    .option("--decimals <count>", "the decimals of its amounts", count)
    .option("--block", "give its transfers no USD value")
    .option("--unblock", "price it, even if it is on the built-in blocklist");
  named(add("reset", "take its override back, and reprice its history"));
  add("list", "list the overrides, and whether their history is repriced");
}

export function addRepairCommands(program: Command): void {
  program.commandsGroup("Wrong numbers:");
  program
    .command("withhold")
    .description("take a range out of every total, route and feed")
    .argument("<bridge>")
    .option(...CHAIN)
    .option("--from <time>", TIMES, time)
    .option("--to <time>", "up to, but not including, this time (default: all that is still to come)", time)
    .option("--from-block <number>", "the first block", block)
    .option("--to-block <number>", "the last block", block)
    .option(...REASON)
    .option(...JSON_OUT)
    .action(withholding("withhold"));
  program
    .command("withheld")
    .description("list what is withheld")
    .argument("[bridge...]")
    .option(...CHAIN)
    .option(...JSON_OUT)
    .action(withholding("withheld"));
  program
    .command("release")
    .description("put a withheld range back")
    .argument("<id...>", "as `withheld` lists them", withholdingIds)
    .option(...REASON)
    .option(...JSON_OUT)
    .action(withholding("release"));
  addTokenCommands(program);
  program
    .command("log")
    .description("show what operators did, and the streams' errors, newest first")
    .argument("[bridge...]")
    .option(...CHAIN)
    .addOption(new Option("--kind <kind>", "only these").choices(["action", "error"]))
    .option("--from <time>", TIMES, time)
    .option("--limit <count>", "how many", count, 50)
    .option(...JSON_OUT)
    .action(run(() => import("../log.js")));
}
