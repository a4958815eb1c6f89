import { loadRegistry } from "../registry/registry.js";
import { table } from "./table.js";

export default async function list({ chain, json }: { chain?: string; json?: boolean }): Promise<void> {
  const registry = await loadRegistry();
  const only = chain === undefined ? undefined : registry.chain(chain).key;
  const bridges = registry.bridges.filter(({ chains }) => only === undefined || chains.some((key) => key === only));
  if (json)
    return console.log(
      JSON.stringify(
        bridges.map(({ id, name, chains }) => ({ id, name, chains })),
        undefined,
        2,
      ),
    );
  const rows = bridges.map(({ id, name, chains, retired }) => [
    id,
    retired ? `${name} (retired)` : name,
    chains.join(" "),
  ]);
  console.log(table(["ID", "BRIDGE", "CHAINS"], rows));
}
