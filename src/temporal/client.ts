import { Client, Connection } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { Fault, InputError } from "../model/fault.js";
import { SEARCH_ATTRIBUTES } from "../model/names.js";
import { explain } from "../runtime/secrets.js";

const KEYWORD = 2;

/** Where Temporal is, from its own standard variables and profiles. */
export function temporalConfig() {
  const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
  return { namespace, options: { ...connectionOptions, address: connectionOptions.address ?? "127.0.0.1:7233" } };
}

/** Connects on first use. A client that may be closed in mid-call must not retry: the retry's timer would throw. */
export function temporalClient({ retries = true } = {}): Client {
  const { namespace, options } = temporalConfig();
  return new Client({
    connection: Connection.lazy({ ...options, connectTimeout: "3s", interceptors: retries ? undefined : [] }),
    namespace,
  });
}

export const unreachable = (error: unknown): Fault =>
  new Fault(
    "unavailable",
    `Temporal does not answer at ${temporalConfig().options.address} (${explain(error)}). Start it, or correct TEMPORAL_ADDRESS.`,
  );

export async function ensureConnected(client: Client): Promise<void> {
  await client.connection.ensureConnected().catch((error: unknown) => {
    throw unreachable(error);
  });
}

/** Whether the namespace has bridgeflow's search attributes. Needs no operator rights, unlike listing them. */
export async function hasSearchAttributes(client: Client): Promise<boolean> {
  try {
    await client.workflow.count(SEARCH_ATTRIBUTES.map((name) => `${name} = "x"`).join(" and "));
    return true;
  } catch (error) {
    if (/search attribute|no mapping/i.test(explain((error as Error).cause ?? error))) return false;
    throw error;
  }
}

export async function registerSearchAttributes(client: Client): Promise<void> {
  if (await hasSearchAttributes(client)) return;
  const { namespace } = client.options;
  const { operatorService } = client.connection;
  try {
    const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
    const missing = SEARCH_ATTRIBUTES.filter((name) => !(name in customAttributes));
    const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
    if (missing.length > 0) await operatorService.addSearchAttributes({ namespace, searchAttributes });
  } catch (error) {
    throw new InputError(
      `The search attributes could not be registered (${explain(error)}). ` +
        `Add ${SEARCH_ATTRIBUTES.join(", ")} to the namespace ${namespace} as Keyword, and run this again.`,
    );
  }
}
