import { findChain } from "../../model/chains.js";
import { type deposit, type Event, type Mapping, type Rule, witness } from "../rules.js";
import { type Addresses, on } from "../watches.js";
import { GATEWAY_TOKENS } from "./axelar-tokens.js";
import { askAddress } from "./contracts.js";
import { needed, tokenMoved } from "./neighbours.js";

export const GATEWAYS: Addresses = {
  // prettier-ignore
  ...on([
    "arbitrum", "base", "blast", "celo", "cfg", "filecoin", "fraxtal", "hyperliquid", "imx", "kava", "linea", "mantle",
    "optimism", "plume_mainnet", "scroll",
  ], "0xe432150cce91c13a887f7d836923d5597add8e31"),
  ...on(["bsc", "fantom"], "0x304acf330bbe08d1e512eefaa92f6a57871fd895"),
  ...on(["ethereum", "moonbeam"], "0x4f4495243837681061c4743b74b3eedf548d56a5"),
  avax: "0x5029c0eff6c34351a0cec334542cdb22c7928f78",
  polygon: "0x6f015f16de9fc8791b234ef68d486d2bf203fba8",
  monad: ["0xd2ecb3afe598b746f8123cae365a598da831a449", "0xe432150cce91c13a887f7d836923d5597add8e31"],
};

export const CALL_WITH_TOKEN =
  "event ContractCallWithToken(address indexed sender, string destinationChain, string destinationContractAddress, bytes32 indexed payloadHash, bytes payload, string symbol, uint256 amount)";

export const EXECUTED = "event Executed(bytes32 indexed commandId)";

/** Those of Axelar's names that mean another chain here, or none. */
const CHAINS = new Map([
  ["immutable", "imx"],
  ["terra", "terra_classic"],
  ["terra-2", "terra"],
  ["cosmoshub", "cosmos_hub"],
  ["axelarnet", "axelar"],
  ["xrpl", "ripple"],
  ["sei", undefined],
]);

export function chainNamed(name: string): string | undefined {
  const plain = name.toLowerCase();
  return CHAINS.has(plain) ? CHAINS.get(plain) : findChain(plain)?.key;
}

export const isListed = (chain: string, token: string): boolean =>
  Object.values(GATEWAY_TOKENS[chain] ?? {}).includes(token);

/** Those of the tokens from Cosmos chains whose symbols do not start with "axl". */
const FROM_COSMOS = "wAXL EEUR HUAHUA KUJI LUNC NGM SCRT stATOM STRD TORI UMEE USTC".split(" ");

/** The tokens that a chain's gateway mints, and that nobody else can. */
export const wrappedOn = (chain: string): string[] =>
  Object.entries(GATEWAY_TOKENS[chain] ?? {}).flatMap(([symbol, token]) =>
    token && (/^axl/i.test(symbol) || FROM_COSMOS.includes(symbol)) ? token : [],
  );

/** The token that a gateway's event names by symbol. One that is not listed shows in the receipt. */
export async function tokenNamed(event: Event<{ symbol: string; amount: bigint }>): Promise<string> {
  const { symbol, amount } = event.args;
  return GATEWAY_TOKENS[event.chain]?.[symbol] ?? needed(`the token ${symbol}`, await tokenMoved(event, amount));
}

/** A gateway owns the tokens that it mints. */
export const isMintedBy = async (event: Event, token: string): Promise<boolean> =>
  isListed(event.chain, token) || (await askAddress(event, token, "function owner()")) === event.emitter;

/** Maps the commands that a gateway executes, except approvals, which are most of them and move nothing. */
export function commands(directed: typeof deposit, map: Mapping<unknown>): Rule[] {
  const isApproval = ({ log, siblings }: Event) =>
    siblings.some((other) => other !== log && other.topics[1] === log.topics[1]);
  return [
    directed(EXECUTED, (event) => (isApproval(event) ? undefined : map(event))),
    witness(
      "event ContractCallApproved(bytes32 indexed commandId, string sourceChain, string sourceAddress, address indexed contractAddress, bytes32 indexed payloadHash, bytes32 sourceTxHash, uint256 sourceEventIndex)",
    ),
    witness(
      "event ContractCallApprovedWithMint(bytes32 indexed commandId, string sourceChain, string sourceAddress, address indexed contractAddress, bytes32 indexed payloadHash, string symbol, uint256 amount, bytes32 sourceTxHash, uint256 sourceEventIndex)",
    ),
  ];
}

/** The gateways on some of the chains. */
export const gatewaysOn = (chains: readonly (keyof Addresses)[]): Addresses =>
  Object.fromEntries(chains.map((chain) => [chain, GATEWAYS[chain] ?? []]));

/** The gateways' blocks, from messari/subgraphs. Nothing that uses a gateway is older. */
// prettier-ignore
export const FIRST_BLOCKS = {
  arbitrum: 42018673, avax: 8590881, bsc: 19151651, celo: 2750407, ethereum: 13857570, fantom: 25758453,
  moonbeam: 229400, polygon: 22850070,
};
