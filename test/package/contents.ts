import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import ts from "typescript";

const ALLOWED = /^(package\.json|README\.md|LICENSE|sql\/\w+\.sql|dist\/web\/\w+\.\w+|dist\/.+\.(js|d\.ts))$/;
const BUNDLES = /^dist\/(web\/|workflow-bundle\.js$)/;

const packageOf = (specifier: string) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

/** An installed bridgeflow holds only the product, and depends on exactly what that uses. Returns its file count. */
export function checkContents(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => !path.startsWith("node_modules") && statSync(join(folder, path)).isFile())
    .map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
  const strays = files.filter(({ path }) => !ALLOWED.test(path) || path.includes(".test."));
  assert.deepEqual(
    strays.map(({ path }) => path),
    [],
    "The package holds files that are not the product's.",
  );

  const local = [process.cwd(), homedir()].map((path) => `${path}/`).filter((path) => path !== "//");
  for (const { path, text } of files) {
    const inlineMap = /^\/\/# sourceMappingURL=.*?(?:base64,(.*))?$/m.exec(text);
    assert(!inlineMap || path === "dist/workflow-bundle.js", `${path} has a source map.`);
    const map = atob(inlineMap?.[1] ?? "");
    assert(!/"sourcesContent"|"sources":\[[^\]]*"\//.test(map), `The map in ${path} holds sources or absolute paths.`);
    const named = local.find((each) => new RegExp(`(?<![\\w./])${each.replace(/\W/g, "\\$&")}`).test(text));
    assert(!named, `${path} names ${named}.`);
  }

  const { dependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const used = files
    .filter(({ path }) => /\.[jt]s$/.test(path) && !BUNDLES.test(path))
    .flatMap(({ text }) => [
      ...ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName),
      ...[...text.matchAll(/createRequire\(import\.meta\.url\)\.resolve\(["`]([^"`]+)/g)].map(([, path]) => path),
    ])
    .filter((specifier) => !specifier.startsWith(".") && !isBuiltin(specifier))
    .map(packageOf);
  assert.deepEqual(Object.keys(dependencies).sort(), [...new Set(used)].sort());

  // A worker refuses workflows that another version of the SDK has bundled, and an install reads no lock file.
  const bundler = JSON.parse(readFileSync("node_modules/@temporalio/worker/package.json", "utf8")).version;
  assert.equal(dependencies["@temporalio/worker"], bundler, "@temporalio/worker must be pinned exactly.");
  return files.length;
}
