import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

/** Reads `.env` in the current folder. The real environment wins. */
export function loadEnvFile(): void {
  if (!existsSync(".env")) return;
  // TextDecoder drops a byte order mark, which would otherwise become part of the first name.
  const settings = parseEnv(new TextDecoder().decode(readFileSync(".env")));
  for (const [name, value] of Object.entries(settings)) process.env[name] ??= value as string;
}
