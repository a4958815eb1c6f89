// A prebuilt bundle lets a worker start in a third of the time.
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";

const built = (path) => fileURLToPath(new URL(`../dist/${path}`, import.meta.url));
const { code } = await bundleWorkflowCode({
  workflowsPath: built("workflows/index.js"),
  logger: new DefaultLogger("WARN"),
});
await writeFile(built("workflow-bundle.js"), code);
