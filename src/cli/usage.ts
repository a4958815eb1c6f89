// What the commands' definitions share. `--help` loads all of them, so they import nothing slow.
import { block, oneChain, time } from "./arguments.js";
import { loadEnvFile } from "./env-file.js";

type Action = (...args: never[]) => Promise<unknown>;

/** Loads a command's code only when it runs, and calls the export `name`. That may return an exit code. */
export const run =
  <Name extends string = "default">(load: () => Promise<Record<NoInfer<Name>, Action>>, name = "default" as Name) =>
  async (...args: unknown[]) => {
    loadEnvFile();
    const code = await (await load())[name](...(args as never[]));
    if (typeof code === "number") process.exitCode = code;
  };

export const BRIDGE = ["<bridge>", "its name, as `bridgeflow list` shows it"] as const;
export const BRIDGES = ["[bridge...]", "their names, as `bridgeflow list` shows them"] as const;
export const CHAIN = ["--chain <chain>", "only this chain", oneChain] as const;
export const FROM_BLOCK = ["--from-block <number>", "the first block", block] as const;
export const TO_BLOCK = ["--to-block <number>", "the last block", block] as const;
export const REASON = ["--reason <text>", "why, for the log"] as const;
export const JSON_OUT = ["--json", "print JSON"] as const;

export const from = (unset?: string) =>
  [
    "--from <time>",
    `Unix seconds, an ISO date, or an age such as 7d${unset ? ` (default: ${unset})` : ""}`,
    time,
  ] as const;

export const to = (unset: string) =>
  ["--to <time>", `up to, but not including, this time (default: ${unset})`, time] as const;
