import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { deleteData, temporaryFolder } from "../../test/support/servers.js";

const folder = realpathSync(temporaryFolder());
afterAll(() => deleteData(folder));

function install(name: string, programs: Record<string, string>): string {
  const bin = join(folder, name);
  mkdirSync(bin);
  for (const [program, script] of Object.entries(programs)) {
    writeFileSync(join(bin, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return bin;
}

const postgres = (version: number) =>
  install(`postgres-${version}`, { postgres: "", initdb: `echo "initdb (PostgreSQL) ${version}.2 (Debian)"` });
const [old, newer, newest] = [13, 90, 91].map(postgres);

/** In a process of its own, whose PATH and cache can differ from this one's. */
function find(path: string[], wrote?: number): string {
  const script = `
    const { findPostgres } = await import("./src/local/programs.ts");
    console.log(await findPostgres({}, ${wrote}, () => {}).catch(({ message }) => message));`;
  const args = ["--import=./test/support/typescript.js", "--input-type=module", "-e", script];
  const env = { HOME: process.env.HOME, PATH: path.join(":"), XDG_CACHE_HOME: join(folder, "cache") };
  return execFileSync(process.execPath, args, { env, encoding: "utf8" }).trim();
}

test("a PostgreSQL that is too old is passed over", () => {
  expect(find([old, newer, newest])).toBe(newer);
});

test("existing data gets the version that wrote it, or an error that names it", () => {
  expect(find([newer, newest], 91)).toBe(newest);
  expect(find([newer, newest], 92)).toMatch(/written by PostgreSQL 92, which is not installed/);
});
