import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chains } from "../../src/model/chains.js";
import { type Environment, rpcSetting } from "../../src/runtime/settings.js";
import { deleteData, temporaryFolder } from "./servers.js";
import { eventually } from "./waiting.js";

const MAIN = resolve("dist/src/cli/main.js");

/** A Node, and the `bridgeflow` that it runs. */
export type Program = [node: string, main: string];

/** Nothing listens there. It stands in for every outside service that a test does not provide. */
export const NOWHERE = "http://127.0.0.1:9";
const OFFLINE = {
  ...Object.fromEntries(chains.map(({ key }) => [rpcSetting(key), NOWHERE])),
  COINS_API: NOWHERE,
  ETHERSCAN_API: NOWHERE,
  PROTOCOL_APIS: NOWHERE,
};

/** One run of the built `bridgeflow`. */
export class Command {
  /** Standard output and standard error, together. */
  output = "";
  /** Its exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly #child;

  constructor([node, main]: Program, args: string[], cwd: string, env: Environment, logFile: string) {
    this.#child = spawn(node, [main, ...args], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    this.exited = once(this.#child, "close").then(([code]) => code);
    appendFileSync(logFile, `$ bridgeflow ${args.join(" ")}\n`);
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        this.output += text;
        appendFileSync(logFile, text);
      });
    }
  }

  get pid(): number {
    return Number(this.#child.pid);
  }

  /** Waits until it has printed `pattern`, and returns the pattern's first group. */
  printed(pattern: RegExp): Promise<string> {
    const find = () => {
      const match = pattern.exec(this.output);
      if (!match) throw new Error(`It has not printed ${pattern}, but:\n${this.output}`);
      return match[1];
    };
    return Promise.race([eventually(find, 90, 100), this.exited.then(find)]);
  }

  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.#child.kill(signal);
    return this.exited;
  }
}

/** The built product in a folder of its own, with these settings and no others. */
export class Product {
  readonly folder = temporaryFolder();
  program: Program = [process.execPath, MAIN];
  readonly #commands: Command[] = [];

  constructor(public settings: Environment = {}) {
    if (!existsSync(MAIN)) throw new Error("These tests drive the built program. Run `npm run build` first.");
  }

  start(...args: (string | number)[]): Command {
    const { PATH, HOME, XDG_CACHE_HOME } = process.env;
    const env = { PATH, HOME, XDG_CACHE_HOME, PORT: "0", ...OFFLINE, ...this.settings };
    const logFile = join(this.folder, `${this.#commands.length + 1}-${args[0]}.log`);
    const command = new Command(this.program, args.map(String), this.folder, env, logFile);
    this.#commands.push(command);
    return command;
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async run(...args: (string | number)[]): Promise<string> {
    const command = this.start(...args);
    const code = await command.exited;
    if (code !== 0) throw new Error(`\`bridgeflow ${args.join(" ")}\` exited with ${code}:\n${command.output}`);
    return command.output;
  }

  async killAll(): Promise<void> {
    await Promise.all(this.#commands.map((command) => command.stop("SIGKILL")));
  }

  delete(): void {
    const data = join(this.folder, ".bridgeflow");
    for (const name of existsSync(data) ? readdirSync(data) : []) deleteData(join(data, name));
    deleteData(this.folder);
  }
}

export type Defer = (cleanUp: () => unknown) => void;

/** Runs a test on a product, and cleans up after it. A failure keeps the logs and says where they are. */
export async function withProduct(label: string, test: (product: Product, defer: Defer) => Promise<void>) {
  const product = new Product();
  const cleanUps: (() => unknown)[] = [];
  try {
    await test(product, (cleanUp) => cleanUps.unshift(cleanUp));
  } catch (cause) {
    writeFileSync(join(product.folder, "failure.log"), String((cause as Error).stack));
    throw new Error(`${label} failed. Its logs are in ${product.folder}\n\n${(cause as Error).stack}`, { cause });
  } finally {
    await product.killAll();
    for (const cleanUp of cleanUps) await cleanUp();
  }
  if (process.env.KEEP_LOGS) console.log(`${label} passed. Its logs are in ${product.folder}`);
  else product.delete();
}
