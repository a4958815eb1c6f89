import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";
import { InputError, messageOf } from "../model/fault.js";
import { type Account, isRoot, run, tryAs } from "./account.js";

/** Tells the user of something slow or surprising. */
export type Say = (line: string) => void;

const OLDEST_POSTGRES = 14;

/** Where Debian, Red Hat and Homebrew keep each version of PostgreSQL, off the PATH. */
const POSTGRES_SHELVES = [
  ["/usr/lib/postgresql", ""],
  ["/usr", "pgsql-"],
  ["/opt/homebrew/opt", "postgresql"],
  ["/usr/local/opt", "postgresql"],
  ["/home/linuxbrew/.linuxbrew/opt", "postgresql"],
] as const;

const INSTALL_POSTGRES = {
  brew: "brew install postgresql@17",
  "apt-get": "sudo apt-get install postgresql",
  dnf: "sudo dnf install postgresql-server",
  zypper: "sudo zypper install postgresql-server",
  pacman: "sudo pacman -S postgresql",
  apk: "sudo apk add postgresql",
};

/** Root's home is closed to the user that PostgreSQL runs as. */
const cache = (): string =>
  join(process.env.XDG_CACHE_HOME || (isRoot ? "/var/cache" : join(homedir(), ".cache")), "bridgeflow");

const onPath = (name: string): readonly string[] => which.sync(name, { all: true, nothrow: true }) ?? [];

/** A folder's entries that start with `prefix`, the highest version first. */
const entries = (folder: string, prefix: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => join(folder, name));

/** Installs a package from conda-forge as `<cache>/<name>`, if there is an installer. */
async function installFromCondaForge(name: string, spec: string, say: Say): Promise<void> {
  const [installer] = ["micromamba", "mamba", "conda"].flatMap(onPath);
  if (!installer) return;
  say(`Installing ${spec} from conda-forge into ${cache()}. This happens once.`);
  // An environment cannot be moved, so a link to it appears once it is whole.
  const prefix = join(cache(), "environments", randomUUID());
  try {
    mkdirSync(dirname(prefix), { recursive: true });
    await run(installer, [
      "create",
      "--yes",
      "--quiet",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      spec,
    ]);
    symlinkSync(prefix, `${prefix}.link`);
    renameSync(`${prefix}.link`, join(cache(), name));
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    say(`That failed: ${messageOf(error).trim().split("\n").at(-1) ?? ""}`);
  }
}

async function installedPostgres(account: Account, wanted?: number): Promise<string | undefined> {
  const shelved = [...POSTGRES_SHELVES, [cache(), "postgresql"]].flatMap(([shelf, prefix]) => entries(shelf, prefix));
  const programs = [...onPath("postgres"), ...shelved.map((home) => join(home, "bin/postgres"))];
  for (const program of programs.filter(existsSync)) {
    const bin = dirname(realpathSync(program));
    // Asked as the account, which rules out programs that it cannot reach.
    const version = Number(/\) (\d+)/.exec((await tryAs(account, join(bin, "initdb"), "--version")) ?? "")?.[1]);
    if (wanted ? version === wanted : version >= OLDEST_POSTGRES) return bin;
  }
  return undefined;
}

/** The folder of PostgreSQL's programs. Existing data can be read only by the major version that `wrote` it. */
export async function findPostgres(account: Account, wrote: number | undefined, say: Say): Promise<string> {
  let bin = await installedPostgres(account, wrote);
  if (bin) return bin;
  const spec = wrote ? `postgresql=${wrote}` : `postgresql>=${OLDEST_POSTGRES}`;
  await installFromCondaForge(wrote ? `postgresql-${wrote}` : "postgresql", spec, say);
  bin = await installedPostgres(account, wrote);
  if (bin) return bin;

  if (wrote) {
    throw new InputError(
      `The local data was written by PostgreSQL ${wrote}, which is not installed. ` +
        "Install that version, or delete the data folder to start afresh.",
    );
  }
  const command = Object.entries(INSTALL_POSTGRES).find(([manager]) => onPath(manager).length > 0)?.[1];
  const how = command ? `with \`${isRoot ? command.replace("sudo ", "") : command}\`` : "from postgresql.org/download";
  throw new InputError(`PostgreSQL ${OLDEST_POSTGRES} or newer is not installed. Install it ${how}, and try again.`);
}

/** The SDK downloads the program only in order to run it, so this runs it for a moment. */
async function downloadTemporal(downloadDir: string, say: Say): Promise<void> {
  say(`Downloading Temporal's CLI into ${downloadDir}. This happens once.`);
  try {
    mkdirSync(downloadDir, { recursive: true });
    const { TestWorkflowEnvironment } = await import("@temporalio/testing");
    const executable = { type: "cached-download", downloadDir } as const;
    await (await TestWorkflowEnvironment.createLocal({ server: { executable } })).teardown();
  } catch (error) {
    say(`That failed: ${messageOf(error)}`);
  }
}

export async function findTemporal(say: Say): Promise<string> {
  const downloads = join(cache(), "downloads");
  const installed = () =>
    [...onPath("temporal"), join(cache(), "temporal/bin/temporal"), ...entries(downloads, "temporal")].find(
      (program) => existsSync(program) && !program.endsWith(".downloading"),
    );
  if (!installed()) await installFromCondaForge("temporal", "temporalio-cli", say);
  if (!installed()) await downloadTemporal(downloads, say);
  const program = installed();
  if (program) return program;
  throw new InputError("Temporal's CLI is not installed. Install it from docs.temporal.io/cli, and try again.");
}
