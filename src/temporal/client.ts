import { setTimeout as sleep } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { z } from "zod";
import { Fault, InputError } from "../model/fault.js";
import { SEARCH_ATTRIBUTES } from "../model/names.js";
import { explain, guard } from "../runtime/secrets.js";

const KEYWORD = 2;
/** A server's services learn of new search attributes within 10 s each. */
const SPREAD_SECONDS = 60;
/** gRPC's two refusals, as the client and the worker's native core spell them. */
const REFUSED = /unauthenticated|permission_?denied/i;

/** Temporal's loader would take an empty setting for a value, and `TEMPORAL_TLS=True` for false. */
function cleanEnvironment(): Record<string, string> {
  const given = Object.entries(process.env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const environment = Object.fromEntries(given) as Record<string, string>;
  const tls = z.stringbool().optional().safeParse(environment.TEMPORAL_TLS);
  if (!tls.success)
    throw new InputError("TEMPORAL_TLS must be true or false. Correct it in the environment or in .env.");
  return tls.data === undefined ? environment : { ...environment, TEMPORAL_TLS: String(tls.data) };
}

/** Where Temporal is, from its own standard variables and profiles. */
export function temporalConfig() {
  const { connectionOptions, namespace = "default" } = loadClientConnectConfig({ overrideEnvVars: cleanEnvironment() });
  const { address = "127.0.0.1:7233", apiKey, metadata } = connectionOptions;
  if (typeof apiKey === "string") guard(apiKey);
  // Temporal Cloud's regional endpoints route by this header, also the calls that name no namespace.
  const routed = { "temporal-namespace": namespace, ...metadata };
  return { namespace, options: { ...connectionOptions, address, metadata: routed } };
}

/** Connects on first use. A client that may be closed in mid-call must not retry: the retry's timer would throw. */
export function temporalClient({ retries = true } = {}): Client {
  const { namespace, options } = temporalConfig();
  return new Client({
    connection: Connection.lazy({ ...options, connectTimeout: "3s", interceptors: retries ? undefined : [] }),
    namespace,
  });
}

const causeOf = (error: unknown): string => explain((error as Error).cause ?? error);

export function unreachable(error: unknown): Error {
  if (error instanceof Fault || error instanceof InputError) return error;
  const [{ address }, cause] = [temporalConfig().options, causeOf(error)];
  return new Fault(
    "unavailable",
    REFUSED.test(cause)
      ? `Temporal at ${address} refuses access (${cause}). Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`
      : `Temporal does not answer at ${address} (${cause}). Start it, or correct TEMPORAL_ADDRESS.`,
  );
}

export async function ensureConnected(client: Client): Promise<void> {
  await client.connection.ensureConnected().catch((error: unknown) => {
    throw unreachable(error);
  });
}

/** Whether the namespace has these search attributes. Needs no operator rights, unlike listing them. */
export async function hasSearchAttributes(
  client: Client,
  names: readonly string[] = SEARCH_ATTRIBUTES,
): Promise<boolean> {
  try {
    await client.workflow.count(names.map((name) => `${name} = "x"`).join(" and "));
    return true;
  } catch (error) {
    const cause = causeOf(error);
    if (/search attribute|no mapping/i.test(cause)) return false;
    if (!/namespace .*not found/i.test(cause)) throw unreachable(error);
    const { namespace } = client.options;
    throw new InputError(
      `Temporal has no namespace ${namespace}. Correct TEMPORAL_NAMESPACE, ` +
        `or run \`temporal operator namespace create --namespace ${namespace}\`.`,
    );
  }
}

/** Temporal Cloud closes the operator's API to all, and has a tool of its own. */
export function commandToRegister(address: string, namespace: string, names: readonly string[]): string {
  const isCloud = /\.(tmprl\.cloud|api\.temporal\.io)(:\d+)?$/i.test(address);
  const [command, flags] = isCloud
    ? ["tcld namespace search-attributes add", names.map((name) => `--search-attribute ${name}=Keyword`)]
    : ["temporal operator search-attribute create", names.map((name) => `--name ${name} --type Keyword`)];
  return [command, `--namespace ${namespace}`, ...flags].join(" ");
}

/** Returns once they can be used. */
export async function registerSearchAttributes(client: Client): Promise<void> {
  const found = await Promise.all(SEARCH_ATTRIBUTES.map((name) => hasSearchAttributes(client, [name])));
  const missing = SEARCH_ATTRIBUTES.filter((_, i) => !found[i]);
  if (missing.length === 0) return;
  const { namespace } = client.options;
  const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
  try {
    await client.connection.operatorService.addSearchAttributes({ namespace, searchAttributes });
  } catch (error) {
    // Another process was first.
    if (!/already exists/i.test(causeOf(error))) {
      const command = commandToRegister(temporalConfig().options.address, namespace, missing);
      throw new InputError(
        `The search attributes could not be registered (${causeOf(error)}). ` +
          `Have an administrator run \`${command}\`, and run this again.`,
      );
    }
  }
  for (let waited = 0; !(await hasSearchAttributes(client)); waited++) {
    if (waited === SPREAD_SECONDS) {
      throw new InputError(`Temporal cannot search by ${missing.join(", ")} yet. Check that each is a Keyword.`);
    }
    await sleep(1000);
  }
}
