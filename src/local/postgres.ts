import { createHmac, randomBytes, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../model/fault.js";
import { type Account, BARE_ENVIRONMENT, postgresAccount, runAs, tryAs } from "./account.js";
import { Daemon } from "./daemon.js";
import { LOOPBACK } from "./ports.js";
import { findPostgres, type Say } from "./programs.js";

const USER = "bridgeflow";

export interface LocalPostgres {
  daemon: Daemon;
  /** Holds the password. */
  url: string;
  /** A command that opens the database, and holds no password. */
  psql: string;
  /** A password for another role, the same at every start, and such a command for it. */
  loginFor(role: string): { password: string; psql: string };
}

interface Options {
  folder: string;
  port: number;
  settings?: Record<string, string>;
  say: Say;
}

/** The folder of the password and the data. Where the account cannot enter `folder`, it is a link to elsewhere. */
async function makeHome(folder: string, account: Account, say: Say): Promise<string> {
  const home = join(folder, "postgres");
  if (fs.existsSync(home)) return fs.realpathSync(home);
  if ((await tryAs(account, "test", "-x", folder)) === undefined) {
    const elsewhere = join("/var/lib/bridgeflow", randomUUID());
    say(`PostgreSQL does not run as root and cannot enter ${folder}, so its data is in ${elsewhere}.`);
    fs.mkdirSync(elsewhere, { recursive: true });
    fs.chmodSync(join(elsewhere, ".."), 0o711);
    fs.rmSync(home, { force: true });
    fs.symlinkSync(elsewhere, home);
  } else fs.mkdirSync(home);
  return fs.realpathSync(home);
}

async function initialize(bin: string, home: string, account: Account): Promise<void> {
  const [passwordFile, draft] = [join(home, "password"), join(home, "draft")];
  fs.chmodSync(home, 0o700);
  for (const leftover of [passwordFile, draft]) fs.rmSync(leftover, { recursive: true, force: true });
  fs.writeFileSync(passwordFile, randomBytes(24).toString("hex"), { mode: 0o600 });
  for (const path of [home, passwordFile]) fs.chownSync(path, account.uid ?? -1, account.gid ?? -1);
  const access = [`--username=${USER}`, `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  await runAs(account, join(bin, "initdb"), draft, ...access, "--encoding=UTF8", "--locale=C", "--no-sync");
  // Only now is it data: an interrupted first start begins again.
  fs.renameSync(draft, join(home, "data"));
}

/** Finds the programs and makes the data folder, if need be. Starts nothing. */
export async function preparePostgres({ folder, port, settings, say }: Options): Promise<LocalPostgres> {
  const account = await postgresAccount();
  const home = await makeHome(folder, account, say);
  const data = join(home, "data");
  const isNew = !fs.readdirSync(home).includes("data");
  if (!isNew && (await tryAs(account, "test", "-O", data)) === undefined) {
    throw new InputError(`${data} was made by another user, or moved. Run as that user, or delete ${folder}.`);
  }
  const version = isNew ? undefined : Number(fs.readFileSync(join(data, "PG_VERSION"), "utf8"));
  const bin = await findPostgres(account, version, say);
  if (isNew) await initialize(bin, home, account);

  const password = fs.readFileSync(join(home, "password"), "utf8");
  const psqlAs = (user: string, secret: string, fileName: string) => {
    const passFile = join(folder, fileName);
    fs.writeFileSync(passFile, `${LOOPBACK}:${port}:*:${user}:${secret}\n`, { mode: 0o600 });
    return `PGPASSFILE='${passFile.replaceAll("'", "'\\''")}' psql postgres://${user}@${LOOPBACK}:${port}/postgres`;
  };

  const flags = Object.entries({ ...settings, port, listen_addresses: LOOPBACK, unix_socket_directories: "" });
  const daemon = new Daemon({
    name: "PostgreSQL",
    command: [join(bin, "postgres"), "-D", data, ...flags.map(([name, value]) => `--${name}=${value}`)],
    logFile: join(folder, "postgres.log"),
    env: BARE_ENVIRONMENT,
    ...account,
    async isReady(pid) {
      const lines = (await readFile(join(data, "postmaster.pid"), "utf8").catch(() => "")).split("\n");
      return Number(lines[0]) === pid && lines[7]?.trim() === "ready";
    },
  });
  return {
    daemon,
    url: `postgres://${USER}:${password}@${LOOPBACK}:${port}/postgres`,
    psql: psqlAs(USER, password, "pgpass"),
    loginFor(role) {
      const own = createHmac("sha256", password).update(role).digest("hex");
      return { password: own, psql: psqlAs(role, own, `${role}.pgpass`) };
    },
  };
}
