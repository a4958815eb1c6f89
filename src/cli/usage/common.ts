import { loadEnvFile } from "../env-file.js";

/** A command's code is loaded only when it runs, which keeps `--help` quick. It may return an exit code. */
export const run =
  (load: () => Promise<{ default: (...args: never[]) => Promise<unknown> }>) =>
  async (...args: unknown[]) => {
    loadEnvFile();
    const code = await (await load()).default(...(args as never[]));
    if (typeof code === "number") process.exitCode = code;
  };

export const CHAIN = ["--chain <chain>", "only this chain"] as const;
export const TIMES = "Unix seconds, an ISO date, or an age such as 7d";
