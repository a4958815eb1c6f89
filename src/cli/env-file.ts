import { readFileSync, statSync } from "node:fs";
import { parse } from "dotenv";
import { InputError } from "../model/fault.js";

/** Reads `.env` in the current folder. The real environment wins. */
export function loadEnvFile(): void {
  // Python's environments are often folders of this name. A secrets manager's may be a pipe.
  if (statSync(".env", { throwIfNoEntry: false })?.isDirectory() ?? true) return;
  // TextDecoder drops a byte order mark, which would otherwise become part of the first name.
  const text = new TextDecoder().decode(readFileSync(".env"));
  if (text.includes("\0")) throw new InputError(".env is not UTF-8, and may be UTF-16. Save it as UTF-8.");
  // Node 20's own parser loses the line after one of spaces.
  for (const [name, value] of Object.entries(parse(text))) process.env[name] ??= value;
}
