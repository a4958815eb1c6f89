import process from "node:process";
import "./typescript.js";

/** One PostgreSQL and one Temporal for the whole run. Tests find them through `shared` in servers.ts. */
export default async function setUp() {
  const { temporaryServers } = await import("./servers.ts");
  const servers = await temporaryServers();
  process.env.TEST_DB_URL = servers.postgres.url;
  process.env.TEST_TEMPORAL_ADDRESS = servers.temporal.address;
  globalThis.sharedServers = servers;
}
