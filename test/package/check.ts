// Installs the built product as a user would, outside the checkout, and runs it. It needs npm's registry, so it is no
// part of `npm test`. Usage: npm run check:package -- [--git] [other Nodes to run the demo on]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { generateWorld, serveWorld } from "../../src/local/generated/world.js";
import { freePort } from "../../src/local/ports.js";
import { type Product, withProduct } from "../support/product.js";
import { deleteData } from "../support/servers.js";
import { eventually } from "../support/waiting.js";
import { checkContents } from "./contents.js";

const { values, positionals } = parseArgs({ options: { git: { type: "boolean" } }, allowPositionals: true });

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

async function step(name: string, work: () => unknown): Promise<void> {
  const since = performance.now();
  await work();
  console.log(`${name} (${Math.round((performance.now() - since) / 1000)} s)`);
}

/** With `--git` it installs the last commit, which npm then builds. */
function install(folder: string): void {
  const pack = () => run(".", "npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", folder);
  const source = values.git ? `git+${pathToFileURL(".").href}` : join(folder, pack().split("\n").at(-1));
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ private: true, type: "module", scarfSettings: { enabled: false } }),
  );
  run(folder, "npm", "install", "--prefer-offline", "--loglevel=error", source);
  assert.match(run(folder, "node_modules/.bin/bridgeflow", "--help"), /Usage: bridgeflow/);
}

/** With nothing but what bridgeflow brought, and with its declarations checked too. */
function checkTypes(folder: string): void {
  const families = readdirSync("src/kit/families").filter((file) => !file.includes(".test."));
  const imports = families.map(
    (file, i) => `export * as family${i} from "bridgeflow/kit/${file.replace(/\.ts$/, "")}";`,
  );
  writeFileSync(join(folder, "families.ts"), imports.join("\n"));
  cpSync("test/package/acme.ts.txt", join(folder, "bridges/acme.ts"));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];
  const tsc = [resolve("node_modules/typescript/bin/tsc"), ...flags, "bridges/acme.ts", "families.ts"];
  execFileSync(process.execPath, tsc, { cwd: folder, stdio: "inherit" });
}

/** Runs `demo` or `dev` until it serves transfers, the console and the reference. */
async function launch(product: Product, command: string, meanwhile?: () => Promise<unknown>): Promise<void> {
  const ports = ["--db-port", await freePort(), "--temporal-port", await freePort(), "--ui-port", await freePort()];
  const launcher = product.start(command, ...ports);
  const api = await launcher.printed(/(http:\S+)\/docs/);
  await meanwhile?.();
  await eventually(async () => {
    const { data } = await (await fetch(`${api}/v1/transfers`)).json();
    assert(
      data.some(({ usd }) => usd > 0),
      "No priced transfer is served.",
    );
  });
  for (const path of ["/", "/console/app.js", "/docs/swagger-ui-bundle.js", "/openapi.json", "/metrics"]) {
    const reply = await fetch(api + path);
    assert(reply.ok && (await reply.text()), `${path} gave ${reply.status}.`);
  }
  assert.equal(await launcher.stop("SIGINT"), 0);
  assert.doesNotMatch(launcher.output, /\(node:\d+\) .*Warning/);
  deleteData(join(product.folder, ".bridgeflow", command));
}

await withProduct("The package's check", async (product, defer) => {
  const installed = join(product.folder, "node_modules/bridgeflow");
  const main = join(installed, "dist/src/cli/main.js");
  await step(`Installed from ${values.git ? "git" : "npm pack"}`, () => install(product.folder));
  await step("It holds only the product, and needs what it declares", () => checkContents(installed));
  await step("A user's adapter passes tsc", () => checkTypes(product.folder));

  for (const node of [...positionals.map((path) => resolve(path)), process.execPath]) {
    product.program = [node, main];
    await step(`On Node ${run(".", node, "--version")}, the adapter loads and the demo runs`, async () => {
      assert.match(await product.run("list"), /acme.*base/);
      await launch(product, "demo");
    });
  }

  const world = await serveWorld(generateWorld({ seed: 2 }));
  defer(() => world.close());
  product.settings = world.environment;
  const backfill = () => product.run("backfill", "across", "--chain", "ethereum", "--from", "6h");
  await step("dev runs a backfill", () => launch(product, "dev", backfill));
});
