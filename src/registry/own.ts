import { isDeepStrictEqual } from "node:util";
import { eventCodec } from "../kit/abi.js";
import { asReadBy, type Bridge } from "../kit/bridge.js";
import type { Rule } from "../kit/rules.js";
import { addChain, type Chain, chainById, chains, findChain } from "../model/chains.js";
import { suggestion } from "../model/suggest.js";
import { brokenFile, type OwnDefinition } from "./folder.js";

function register(chain: Chain): void {
  const namesake = findChain(chain.key);
  if (isDeepStrictEqual(namesake, chain)) return;
  const other = namesake?.key ?? chainById(chain.chainId ?? NaN);
  if (other) throw new Error(`the chain ${chain.key} has the ${namesake ? "key" : "chainId"} of the chain ${other}`);
  addChain(chain);
}

function checkChain(key: string): void {
  const keys = chains.map((chain) => chain.key);
  if (keys.includes(key)) return;
  const hint = suggestion(findChain(key)?.key ?? key, keys) || " A new one needs defineChain(…)";
  throw new Error(`there is no chain with the key "${key}".${hint}`);
}

function checkRule(rule: Partial<Rule> | undefined): void {
  if (typeof rule?.abi !== "string" || typeof rule.map !== "function") {
    throw new Error("a rule must be deposit(abi, function), withdrawal(abi, function) or another of the kit's");
  }
  let indexed: string[];
  try {
    ({ indexed } = eventCodec(rule.abi));
  } catch {
    throw new Error(`"${rule.abi}" is no event such as "event Sent(address indexed user, uint256 amount)"`);
  }
  const unindexed = Object.keys(rule.where ?? {}).find((argument) => !indexed.includes(argument));
  if (unindexed) throw new Error(`"${rule.abi}" cannot be filtered by ${unindexed}, which is not indexed`);
}

function checkWatches({ name, watches, destinationChain, firstBlocks = {} }: Bridge): void {
  if (watches.length === 0) throw new Error(`${name} watches nothing`);
  [destinationChain ?? [], Object.keys(firstBlocks)].flat().forEach(checkChain);
  for (const watch of watches) {
    checkChain(watch.chain);
    const chain = findChain(watch.chain);
    const family = chain && asReadBy({ watches }, chain).family;
    if (watch.kind === "events" && family !== watch.family)
      throw new Error(`${watch.chain} is not a ${watch.family} chain`);
    if (watch.kind !== "logs" && watch.kind !== "transactions") continue;
    if (family !== "evm" && family !== "tron") throw new Error(`${watch.chain} is not an EVM chain`);
    if (watch.address !== undefined && !/^0x[0-9a-f]{40}$/.test(watch.address)) {
      throw new Error(`"${watch.address}" on ${watch.chain} is not an address: 0x and 40 hex digits`);
    }
    if (watch.kind === "logs") checkRule(watch.rule);
  }
}

const spellingsOf = ({ name, slug }: Bridge) => [name.toLowerCase(), slug.toLowerCase()];

function checkIdentity(bridge: Bridge, others: readonly Bridge[]): void {
  const namesake = others.find((other) => spellingsOf(other).some((each) => spellingsOf(bridge).includes(each)));
  if (namesake) throw new Error(`the name or slug is taken by ${namesake.name}, to which extendBridge(…) can add`);
  const owner = others.find(({ id }) => id === bridge.id);
  if (owner) throw new Error(`the id ${bridge.id} is taken by ${owner.name}; those above 10000 are for your own`);
}

const ORDER = ["chain", "bridge", "extension"];

/** Adds a user's definitions to the built-in bridges, whatever the order of their files. */
export function withOwn(builtIn: readonly Bridge[], own: readonly OwnDefinition[]): Bridge[] {
  const bridges = [...builtIn];
  const rank = ({ definition }: OwnDefinition) => ORDER.indexOf(definition.defines);
  for (const { file, definition } of own.toSorted((a, b) => rank(a) - rank(b))) {
    try {
      if (definition.defines === "chain") register(definition);
      else if (definition.defines === "bridge") {
        checkIdentity(definition, bridges);
        checkWatches(definition);
        bridges.push(definition);
      } else {
        const base = bridges.find((bridge) => spellingsOf(bridge).includes(definition.name.trim().toLowerCase()));
        const names = bridges.map(({ name }) => name);
        if (!base) throw new Error(`there is no bridge "${definition.name}".${suggestion(definition.name, names)}`);
        const extended = definition.extend(base);
        checkWatches(extended);
        bridges[bridges.indexOf(base)] = extended;
      }
    } catch (error) {
      throw brokenFile(file, error);
    }
  }
  return bridges;
}
