export default {
  roots: ["src", "test"],
  testMatch: ["**/*.test.ts"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }] },
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  setupFiles: ["./test/support/loopback-only.ts"],
  globalSetup: "./test/support/global-setup.js",
  globalTeardown: "./test/support/global-teardown.js",
  testTimeout: 120_000,
  maxWorkers: 2,
  // Seeds of the simulation that run at once. Each has two workers and its own servers.
  maxConcurrency: 2,
};
