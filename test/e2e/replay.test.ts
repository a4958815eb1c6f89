import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";

// A failure here means that a deploy would break open workflows. Guard the change with `patched()`.
test("saved histories replay on today's workflows", async () => {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const histories = readdirSync("test/histories").map((file) =>
    JSON.parse(readFileSync(`test/histories/${file}`, "utf8")),
  );
  const outcomes = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { codePath: "dist/workflow-bundle.js" } },
    histories,
  )) {
    outcomes.push([workflowId, error?.message]);
  }
  expect(histories.length).toBeGreaterThanOrEqual(6);
  expect(outcomes).toEqual(histories.map(({ workflowId }) => [workflowId, undefined]));
});
