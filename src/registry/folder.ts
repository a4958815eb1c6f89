import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { InputError, messageOf } from "../model/fault.js";
import type { Definition } from "./user-kit.js";

const DEFAULT_FOLDER = "bridges";

export interface OwnDefinition {
  file: string;
  definition: Definition;
}

/** An error in a user's file, with the line where the stack has it. */
export function brokenFile(file: string, error: unknown): InputError {
  const stack = (error as Partial<Error> | undefined)?.stack ?? "";
  const line = /^:\d+/.exec(stack.split(resolve(file))[1] ?? "")?.[0] ?? "";
  const cause =
    messageOf(error)
      .split("\n")[0]
      ?.replace(/[\s.]+$/, "") ?? "";
  const sentence = cause.endsWith("?") ? cause : `${cause}.`;
  return new InputError(`${file}${line}: ${sentence} Correct the file, or move it out of the folder.`);
}

/** The modules in a folder. A name that starts with `_` is for code that the others share. */
export async function modulesIn(folder: string | URL): Promise<string[]> {
  const files = await readdir(folder);
  return files.filter((file) => /^[^._].*(?<!\.d|\.test)\.m?[jt]s$/i.test(file)).sort();
}

/** This installation's kit, by the names that users import, so that their folder needs no node_modules. */
async function kitModules(): Promise<Record<string, unknown>> {
  const families = new URL("../kit/families/", import.meta.url);
  const modules: Record<string, unknown> = { "bridgeflow/kit": await import("./user-kit.js") };
  for (const file of await modulesIn(families)) {
    modules[`bridgeflow/kit/${parse(file).name}`] = await import(new URL(file, families).href);
  }
  return modules;
}

const isDefinition = (value: unknown): value is Definition =>
  typeof value === "object" && value !== null && "defines" in value;

/** Runs the files in the user's folder, and returns what they export. */
export async function readFolder(setting: string | undefined): Promise<OwnDefinition[]> {
  const folder = setting ?? DEFAULT_FOLDER;
  if (!setting && !existsSync(folder)) return [];
  const files = await modulesIn(folder).catch((error: unknown) => {
    throw new InputError(`The adapters' folder cannot be read (${messageOf(error)}). Point BRIDGES_DIR at a folder.`);
  });
  if (files.length === 0) return [];

  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url, { fsCache: false, virtualModules: await kitModules() });
  // A definition that a second file exports again is still one.
  const found = new Map<Definition, string>();
  for (const file of files.map((name) => join(folder, name))) {
    try {
      const exported = Object.values(await jiti.import<object>(resolve(file)));
      const definitions = exported.flat().filter(isDefinition);
      if (definitions.length === 0) throw new Error("it exports no defineBridge(…), defineChain(…) or extendBridge(…)");
      for (const definition of definitions) if (!found.has(definition)) found.set(definition, file);
    } catch (error) {
      throw brokenFile(file, error);
    }
  }
  return [...found].map(([definition, file]) => ({ file, definition }));
}
