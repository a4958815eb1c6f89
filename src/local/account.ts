import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError } from "../model/fault.js";

/** Whom a program runs as. Empty for the current user. */
export interface Account {
  uid?: number;
  gid?: number;
}

export const isRoot = process.getuid?.() === 0;

/** All that a server inherits: it has no use for the operator's keys, and PG* or TEMPORAL_* would redirect it. */
export const BARE_ENVIRONMENT = { PATH: process.env.PATH, HOME: process.env.HOME, LC_ALL: "C" };

export const run = promisify(execFile);

export async function runAs(account: Account, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await run(program, args, { ...account, cwd: "/", env: BARE_ENVIRONMENT });
  return stdout.trim();
}

/** What a program prints, or undefined if it fails. */
export const tryAs = (...call: Parameters<typeof runAs>): Promise<string | undefined> =>
  runAs(...call).catch(() => undefined);

/** PostgreSQL refuses to run as root. */
export async function postgresAccount(): Promise<Account> {
  if (!isRoot) return {};
  for (const name of ["postgres", "nobody"]) {
    const [uid, gid] = await Promise.all(["-u", "-g"].map((flag) => tryAs({}, "id", flag, name)));
    if (uid && gid) return { uid: Number(uid), gid: Number(gid) };
  }
  throw new InputError("PostgreSQL does not run as root, and there is no user `postgres` or `nobody`. Add one.");
}
