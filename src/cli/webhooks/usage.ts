import type { Command } from "commander";
import { count } from "../arguments.js";
import type { commands } from "./webhooks.js";
import { from, JSON_OUT, run } from "../usage.js";

type Name = keyof typeof commands;

/** A list may be given with commas, by repeating its option, or both. */
const joined = (value: string, before?: string) => (before ? `${before},${value}` : value);

const withFilters = (command: Command) =>
  command
    .option("--description <text>", "to tell it from others")
    .option("--events <types>", "such as transfer.created,transfer.reorged (default: all)", joined)
    .option("--bridge <names>", "only these bridges", joined)
    .option("--chain <chains>", "only these chains", joined)
    .option("--token <tokens>", "only these tokens, by address or symbol", joined)
    .option("--address <addresses>", "only these senders or recipients", joined)
    .option("--min-usd <dollars>", "only transfers that are worth at least this");

export function addWebhookCommands(program: Command): void {
  program.commandsGroup("Subscribers:");
  const webhooks = program.command("webhooks").description("manage the URLs that are sent events");
  const add = (name: Name, argument: string, description: string) =>
    webhooks
      .command(`${name} ${argument}`.trim())
      .description(description)
      .option(...JSON_OUT)
      .action(run(async () => (await import("./webhooks.js")).commands, name));

  withFilters(add("create", "<url>", "subscribe a URL to the events from now on, and print its secret"));
  add("list", "", "list all webhooks, also those of wallets");
  withFilters(add("change", "<id>", 'change its URL or filters; "" lifts a filter')).option(
    "--url <url>",
    "its new URL",
  );
  add("disable", "<id>", "stop sending, and keep its place");
  add("enable", "<id>", "go on from where it stopped");
  add("delete", "<id>", "delete it");
  add("test", "<id>", "send it a webhook.test, and exit 1 if that fails");
  add("rotate", "<id>", "give it a new secret").option(
    "--overlap-seconds <count>",
    "for how long the old one signs too (default: a day)",
    count,
  );
  add("attempts", "<id>", "show its newest attempts")
    .option("--failed", "only failures")
    .option("--limit <count>", "how many", count, 20);
  add("replay", "<id>", "send it the events since a time again")
    .requiredOption(...from())
    .option("--skip", "give up the older events that it has not accepted");
}
