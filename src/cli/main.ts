#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { InputError } from "../model/fault.js";
import { addBackfillCommands } from "./backfills/usage.js";
import { addInspectionCommands } from "./inspection/usage.js";
import { addMovingCommands } from "./moving/usage.js";
import { addProcessCommands } from "./processes/usage.js";
import { addRepairCommands } from "./repairs/usage.js";
import { addStreamCommands } from "./streams/usage.js";
import { addWebhookCommands } from "./webhooks/usage.js";

const { version } = createRequire(import.meta.url)("bridgeflow/package.json") as { version: string };

const program = new Command("bridgeflow")
  .description("Indexes cross-chain bridge transfers, prices them and serves their volumes.")
  .version(version)
  .showHelpAfterError("Add --help for the usage.");

addProcessCommands(program);
addStreamCommands(program);
addBackfillCommands(program);
addInspectionCommands(program);
addRepairCommands(program);
addWebhookCommands(program);
addMovingCommands(program);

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
