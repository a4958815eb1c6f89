import { existsSync, readFileSync } from "node:fs";
import { parse } from "dotenv";

/** Reads `.env` in the current folder. The real environment wins. Node 20's own parser loses the line after one of spaces. */
export function loadEnvFile(): void {
  if (!existsSync(".env")) return;
  // TextDecoder drops a byte order mark, which would otherwise become part of the first name.
  for (const [name, value] of Object.entries(parse(new TextDecoder().decode(readFileSync(".env"))))) {
    process.env[name] ??= value;
  }
}
