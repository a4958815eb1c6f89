import { InputError } from "../../model/fault.js";
import { spellOverride } from "../../model/override.js";
import { oneLine } from "../../model/text.js";
import { Coins } from "../../prices/coins.js";
import { overrideToken, resetToken } from "../../prices/overrides.js";
import { listOverrides, type Overridden } from "../../store/overrides.js";
import { actor, loadSettings, loadSetup, openDatabase } from "../context.js";
import { printJson, printTable } from "../output.js";

interface Options {
  priceKey?: string;
  decimals?: number;
  block?: boolean;
  unblock?: boolean;
  reason?: string;
  json?: boolean;
}

async function open(chain: string, token: string) {
  const { settings, registry } = await loadSetup();
  const name = { chain: registry.chain(chain).key, token };
  return { settings, name, sql: await openDatabase(settings) };
}

function print(token: Overridden, { json }: Options): void {
  if (json) return printJson(token);
  const { address, symbol, chain, override, isRepricing } = token;
  console.log(
    `${oneLine(address)}${symbol ? ` (${symbol})` : ""} on ${chain}: ${spellOverride(override) || "no override"}.`,
  );
  if (isRepricing) console.log("A worker reprices its history. `bridgeflow token list` shows when that is done.");
}

export async function override(chain: string, token: string, options: Options): Promise<void> {
  const { priceKey, decimals, block, unblock } = options;
  if (block && unblock) throw new InputError("Give --block or --unblock, not both.");
  const { settings, name, sql } = await open(chain, token);
  const changes = { priceKey, decimals, isBlocked: unblock ? false : block };
  print(await overrideToken(sql, new Coins(settings.COINS_API), name, changes, actor(options)), options);
}

export async function reset(chain: string, token: string, options: Options): Promise<void> {
  const { name, sql } = await open(chain, token);
  print(await resetToken(sql, name, actor(options)), options);
}

export async function list({ json }: Options): Promise<void> {
  const tokens = await listOverrides(await openDatabase(loadSettings()));
  const rows = tokens.map(({ chain, address, symbol, override, isRepricing }) => [
    ...[chain, oneLine(address), symbol],
    ...[spellOverride(override) || "taken back", isRepricing ? "repricing" : "repriced"],
  ]);
  if (json) printJson(tokens);
  else printTable(["CHAIN", "TOKEN", "SYMBOL", "OVERRIDE", "HISTORY"], rows, "No token is overridden.");
}
