// A prebuilt bundle lets a worker start in a third of the time.
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";

const built = (path) => fileURLToPath(new URL(`../dist/${path}`, import.meta.url));
const { code } = await bundleWorkflowCode({
  workflowsPath: built("workflows/index.js"),
  logger: new DefaultLogger("WARN"),
  // A worker refuses a bundle without an inline map. This one holds no sources, and no path of the builder's machine.
  webpackConfigHook: (config) => ({
    ...config,
    devtool: "inline-nosources-source-map",
    output: { ...config.output, devtoolModuleFilenameTemplate: "[resource-path]" },
  }),
});
await writeFile(built("workflow-bundle.js"), code);
