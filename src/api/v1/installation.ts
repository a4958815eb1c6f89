import { z } from "zod";
import { chains } from "../../model/chains.js";
import { temporalConfig } from "../../temporal/client.js";
import { nothing, route } from "../http/route.js";

/** Where the Temporal UI lists this namespace's workflows. A login or a query in the setting is left out. */
function workflowsUrl(ui: string): string {
  const { origin, pathname } = new URL(ui);
  const namespace = encodeURIComponent(temporalConfig().namespace);
  return `${origin}${pathname.replace(/\/+$/, "")}/namespaces/${namespace}/workflows`;
}

export const installationRoute = route({
  path: "/v1/installation",
  summary: "The bridges and chains that it knows, and what it has turned on",
  input: nothing,
  output: z.object({
    bridges: z.array(z.object({ name: z.string(), displayName: z.string(), chains: z.array(z.string()) })),
    chains: z.array(z.object({ key: z.string(), name: z.string() })),
    hasAdminToken: z.boolean(),
    workflowsUrl: z.string().nullable().describe("In the Temporal UI, if TEMPORAL_UI_URL is set."),
  }),
  answer: (_, { registry, settings: { ADMIN_TOKEN, TEMPORAL_UI_URL } }) => ({
    bridges: registry.bridges.map(({ name, displayName, chains }) => ({ name, displayName, chains: [...chains] })),
    chains: chains.map(({ key, name }) => ({ key, name })),
    hasAdminToken: ADMIN_TOKEN !== undefined,
    workflowsUrl: TEMPORAL_UI_URL ? workflowsUrl(TEMPORAL_UI_URL) : null,
  }),
});

export const tokenCheckRoute = route({
  path: "/v1/installation/admin",
  summary: "Checks the admin token, and does nothing else",
  admin: true,
  input: nothing,
  output: z.object({}),
  answer: () => ({}),
});
