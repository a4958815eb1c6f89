import { blindSpotOf } from "../../sources/evm/explorer.js";
import { loadSetup } from "../context.js";
import { printJson, table } from "../output.js";

export default async function list({ chain, json }: { chain?: string; json?: boolean }): Promise<void> {
  const { settings, registry } = await loadSetup();
  const only = chain === undefined ? undefined : registry.chain(chain).key;
  const bridges = registry.bridges.filter(({ chains }) => only === undefined || chains.some((key) => key === only));
  if (json) {
    printJson(bridges.map(({ id, name, chains }) => ({ id, name, chains })));
    return;
  }
  const rows = bridges.map((bridge) => {
    const marked = bridge.chains.map((key) => (blindSpotOf(bridge, registry.chain(key), settings) ? `${key}*` : key));
    return [bridge.id, bridge.retired ? `${bridge.name} (retired)` : bridge.name, marked.join(" ")] as const;
  });
  console.log(table(["ID", "BRIDGE", "CHAINS"], rows));
  if (rows.some(([, , chains]) => chains.includes("*"))) {
    console.log(
      "\n* Plain transfers of the chain's coin are not seen without ETHERSCAN_API_KEY or <CHAIN>_EXPLORER_API.",
    );
  }
}
