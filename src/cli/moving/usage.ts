import { type Command, InvalidArgumentError } from "commander";
import { time } from "../arguments.js";
import { BRIDGES, CHAIN, from, JSON_OUT, run, to } from "../usage.js";

const ONLY_BRIDGES = [
  "--bridge <bridges>",
  "only these bridges, with commas between them",
  (typed: string, earlier: string[] = []) => [...earlier, typed],
] as const;

function percent(typed: string): number {
  const [, number] = /^\s*(\d*\.?\d+)\s*%?\s*$/.exec(typed) ?? [];
  if (!(Number(number) < 100)) throw new InvalidArgumentError("Give a percentage below 100, such as 0.5.");
  return Number(number);
}

export function addMovingCommands(program: Command): void {
  program.commandsGroup("Moving from bridges-server:");
  program
    .command("import")
    .description("copy the history in a bridges-server's database, or what is new there")
    .argument("<url>", "such as postgres://user:password@host/db; it is only read")
    .option(...ONLY_BRIDGES)
    .option(...CHAIN)
    .option(...from("the beginning"))
    .option(...to("the end"))
    .option(...JSON_OUT)
    .action(run(() => import("./import.js")));
  program
    .command("compare")
    .description("list the days and bridges on which a bridges-server's API differs; exit 2 if there are any")
    .argument("<url>", "the API's root, such as https://bridges.example")
    .argument(...BRIDGES)
    .option(...ONLY_BRIDGES)
    .option(...from("30 days before --to"))
    .option("--to <time>", "up to, but not including, this day (default: today)", time)
    .option("--tolerance <percent>", "how far two figures may be apart", percent, 1)
    .option(...JSON_OUT)
    .action(run(() => import("./compare.js")));
}
