import { type Command, InvalidArgumentError } from "commander";
import { count, numbersOf } from "../arguments.js";
import { BRIDGE, BRIDGES, CHAIN, from, FROM_BLOCK, JSON_OUT, REASON, run, to, TO_BLOCK } from "../usage.js";

function logKind(typed: string): string {
  const [, kind] = /^(action|error)s?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (!kind) throw new InvalidArgumentError("Give action or error.");
  return kind;
}

function addTokenCommands(program: Command): void {
  const token = program.command("token").description("override how a token is priced");
  const add = (name: "override" | "reset" | "list", description: string) =>
    token
      .command(name)
      .description(description)
      .option(...JSON_OUT)
      .action(run(() => import("./token.js"), name));
  const named = (command: Command) =>
    command
      .argument("<chain>", "the chain that it moved on")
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
  program.commandsGroup("Repairs:");
  program
    .command("withhold")
    .description("take a range out of every total, route and feed")
    .argument(...BRIDGE)
    .option(...CHAIN)
    .option(...from())
    .option(...to("all that is still to come"))
    .option(...FROM_BLOCK)
    .option(...TO_BLOCK)
    .option(...REASON)
    .option(...JSON_OUT)
    .action(run(() => import("./withhold.js"), "withhold"));
  program
    .command("withheld")
    .description("list what is withheld")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option(...JSON_OUT)
    .action(run(() => import("./withhold.js"), "withheld"));
  program
    .command("release")
    .description("put a withheld range back")
    .argument("<id...>", "as `withheld` lists them", numbersOf("withheld"))
    .option(...REASON)
    .option(...JSON_OUT)
    .action(run(() => import("./withhold.js"), "release"));
  addTokenCommands(program);
  program
    .command("aggregate")
    .description("recompute the totals of a window, and retry its missing prices")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option(...from("the beginning"))
    .option(...to("the end"))
    .action(run(() => import("./aggregate.js")));
  program
    .command("log")
    .description("show what operators did, and the streams' errors, newest first")
    .argument(...BRIDGES)
    .option(...CHAIN)
    .option("--kind <kind>", "only actions, or only errors", logKind)
    .option(...from())
    .option("--limit <count>", "how many", count, 50)
    .option(...JSON_OUT)
    .action(run(() => import("./log.js")));
}
