#!/usr/bin/env node
import { Command } from "commander";
import { InputError } from "../model/fault.js";
import { addInspectionCommands } from "./usage/inspection.js";
import { addProcessCommands } from "./usage/processes.js";
import { addRepairCommands } from "./usage/repair.js";
import { addStreamCommands } from "./usage/streams.js";
import { addWebhookCommands } from "./usage/webhooks.js";

const program = new Command("bridgeflow")
  .description("Indexes cross-chain bridge transfers, prices them and serves their volumes.")
  .showHelpAfterError("Add --help for the usage.");

addProcessCommands(program);
addStreamCommands(program);
addInspectionCommands(program);
addRepairCommands(program);
addWebhookCommands(program);

// As in `bridgeflow list | head`.
process.stdout.on("error", () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  const { explain } = await import("../runtime/secrets.js");
  console.error(`error: ${error instanceof InputError ? error.message : explain(error)}`);
  process.exitCode = 1;
}
// Pools and polls may still be open. Leave once the output is out.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
