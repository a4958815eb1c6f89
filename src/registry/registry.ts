import type { Bridge } from "../kit/bridge.js";
import { type Chain, chains, findChain } from "../model/chains.js";
import { InputError } from "../model/fault.js";
import { suggestion } from "../model/suggest.js";
import { readSettings, type Settings } from "../runtime/settings.js";
import { modulesIn, readFolder } from "./folder.js";
import { withOwn } from "./own.js";

/** The bridges and chains that this installation knows. */
export class Registry {
  /** In order of id. */
  readonly bridges: readonly Bridge[];
  readonly #bySpelling: Map<string, Bridge>;

  constructor(bridges: readonly Bridge[]) {
    this.bridges = bridges.toSorted((a, b) => a.id - b.id);
    this.#bySpelling = new Map([
      ...bridges.map((bridge) => [bridge.slug.toLowerCase(), bridge] as const),
      ...bridges.map((bridge) => [bridge.name.toLowerCase(), bridge] as const),
    ]);
  }

  /** By name or slug, in any case. */
  bridge(typed: string): Bridge {
    const bridge = this.#bySpelling.get(typed.trim().toLowerCase());
    if (bridge) return bridge;
    const names = this.bridges.map(({ name }) => name);
    const hint = `${findChain(typed) ? " That is a chain." : ""}${suggestion(typed, names)}`;
    throw new InputError(`There is no bridge "${typed}".${hint} \`bridgeflow list\` shows them all.`);
  }

  /** By key, name or alias, in any case. */
  chain(typed: string): Chain {
    const chain = findChain(typed);
    if (chain) return chain;
    const hint = suggestion(
      typed,
      chains.map(({ key }) => key),
    );
    throw new InputError(`There is no chain "${typed}".${hint} \`bridgeflow list\` shows each bridge's chains.`);
  }
}

async function adaptersIn(folder: URL): Promise<Bridge[]> {
  const files = await modulesIn(folder);
  const bridges = [];
  // In turn: Jest cannot link a module that two imports are loading at once.
  for (const file of files) bridges.push(((await import(new URL(file, folder).href)) as { default: Bridge }).default);
  return bridges;
}

/** The built-in bridges, with the bridges, chains and extensions in the user's folder. */
export async function loadRegistry({ BRIDGES_DIR }: Pick<Settings, "BRIDGES_DIR"> = readSettings()): Promise<Registry> {
  const builtIn = await adaptersIn(new URL("../../adapters/", import.meta.url));
  return new Registry(withOwn(builtIn, await readFolder(BRIDGES_DIR)));
}
