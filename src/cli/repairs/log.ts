import { bridgesNamed } from "../../registry/selection.js";
import { type LogQuery, readLog } from "../../store/reads/log.js";
import { loadSetup, openDatabase } from "../context.js";
import { printJson, printTable } from "../output.js";

interface Options extends Pick<LogQuery, "kind" | "from" | "limit"> {
  chain?: string;
  json?: boolean;
}

export default async function log(names: string[], { chain, json, ...query }: Options): Promise<void> {
  const { settings, registry } = await loadSetup();
  const bridges = bridgesNamed(registry, names).map(({ name }) => name);
  const entries = await readLog(await openDatabase(settings), {
    ...query,
    bridges: bridges.length > 0 ? bridges : undefined,
    chains: chain === undefined ? undefined : [registry.chain(chain).key],
  });
  const rows = entries.map(({ time, kind, what, bridge, chain, by, detail, reason }) => [
    ...[`${time.slice(0, 19)}Z`, kind === "error" ? `error: ${what}` : what],
    ...[bridge, chain, by, detail, reason],
  ]);
  const titles = ["TIME", "WHAT", "BRIDGE", "CHAIN", "BY", "DETAIL", "REASON"];
  if (json) printJson(entries.map((entry) => ({ ...entry, key: undefined })));
  else printTable(titles, rows, "The log has nothing on that.");
}
