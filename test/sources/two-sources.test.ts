import { expect, test } from "@jest/globals";
import ibc from "../../adapters/ibc.js";
import { packetsOn } from "../../src/kit/families/ibc.js";
import { at, defineBridge, escrow } from "../../src/kit/index.js";
import { dependenciesRoute } from "../../src/api/operations/dependencies.js";
import { Trials } from "../../src/ingest/trial.js";
import { chains, findChain } from "../../src/model/chains.js";
import { factsOf } from "../../src/prices/chain-tokens.js";
import { withOwn } from "../../src/registry/own.js";
import { readSettings } from "../../src/runtime/settings.js";
import { Sources } from "../../src/sources/sources.js";
import { address } from "../adapters/support.js";
import { NOWHERE } from "../support/product.js";
import { Node, readAll } from "./node.js";
import { cometOf, packetFromKava, tronRpc } from "./services.js";

const bridgeOf = (watches) => defineBridge({ id: 1, name: "test", displayName: "Test", url: "", icon: "", watches });
const vaultOn = (chain) => at({ [chain]: address("b1") }, escrow());

/** Tron's stand-in speaks the EVM's JSON-RPC. */
const evmNode = (chain, head) => Node.start(tronRpc, [], { network: findChain(chain).chainId, head });

test.each([
  ["kava", "KAVA_RPC", "KAVA_COMETBFT_RPC"],
  ["injective", "INJECTIVE_EVM_RPC", "INJECTIVE_RPC"],
])("on %s, logs come from %s and packets from %s", async (chain, evmSetting, cometSetting) => {
  const [evm, comet] = [await evmNode(chain, 500), await Node.start(cometOf(chain), [], { head: 900 })];
  const sources = new Sources(readSettings({ [evmSetting]: evm.url, [cometSetting]: comet.url }));
  const headOf = async (bridge) => (await sources.feeding(bridge, chain).tip()).head.position;
  expect([await headOf(bridgeOf(vaultOn(chain))), await headOf(ibc)]).toEqual([500, 900]);
  expect(await sources.describe(chain, address("c1"))).toMatchObject({ decimals: 6 });
});

test("a denom on an EVM chain keeps its spelling, and has a far chain and a price", async () => {
  const service = cometOf("kava");
  const node = await Node.start(service, [{ position: 100, txHash: service.hashOf(0), payload: packetFromKava }]);
  const sources = new Sources(readSettings({ KAVA_COMETBFT_RPC: node.url }));
  expect((await readAll(sources.feeding(ibc, "kava"), ibc, { from: 100, to: 100 })).transfers).toMatchObject([
    { token: "erc20/tether/usdt", from: "kava1Alice", farChain: "osmosis", txHash: service.hashOf(0) },
  ]);
  expect(factsOf("kava", "erc20/tether/usdt")).toEqual({ priceKey: "coingecko:tether", decimals: 6 });
});

test("once <CHAIN>_RPC is set, the chain's other source has no public endpoint", async () => {
  const endpointsOf = (chain, settings) => new Sources(readSettings(settings)).endpointsOf(chain);
  const own = { KAVA_RPC: "http://127.0.0.1:9", INJECTIVE_RPC: "http://127.0.0.1:9" };
  for (const other of [findChain("kava").cometBft, findChain("injective")]) {
    expect(endpointsOf(other, {})).not.toEqual([]);
    expect(endpointsOf(other, own)).toEqual([]);
  }
  await expect(new Sources(readSettings(own)).feeding(ibc, "kava").tip()).rejects.toThrow("Set KAVA_COMETBFT_RPC.");
  await expect(new Sources(readSettings(own)).of("injective").tip()).rejects.toThrow("Set INJECTIVE_EVM_RPC.");
});

test("one stream cannot read both, as their heights need not agree", () => {
  expect(() => bridgeOf([vaultOn("kava"), packetsOn("kava", () => undefined)])).toThrow("can watch nothing else there");
});

test("a Cosmos chain has a public endpoint unless it has shut down, or the registry lists none", () => {
  const cosmos = chains.map((chain) => chain.cometBft ?? chain).filter(({ family }) => family === "cosmos");
  const unreachable = cosmos.filter(({ publicEndpoints, shutDown }) => publicEndpoints.length === 0 && !shutDown);
  expect(unreachable.map(({ key }) => key)).toEqual(["lombard"]);
  expect(["evmos", "dungeon"].map((key) => findChain(key).shutDown)).toEqual(["2026-06-03", undefined]);
});

test("try finds a packet by its Cosmos hash, and a user's adapter may watch packets there", async () => {
  const service = cometOf("kava");
  const node = await Node.start(service, [{ position: 100, txHash: service.hashOf(0), payload: packetFromKava }]);
  const settings = readSettings({ KAVA_RPC: NOWHERE, KAVA_COMETBFT_RPC: node.url, COINS_API: NOWHERE });
  const trial = await new Trials(settings).run(ibc, findChain("kava"), { tx: `0x${service.hashOf(0).toLowerCase()}` });
  expect(trial).toMatchObject({ range: { from: 100, to: 100 }, transfers: [{ amount: 5n }] });
  expect(withOwn([], [{ file: "own.js", definition: { ...ibc, defines: "bridge" } }])).toHaveLength(1);
});

test("the health report names a chain's two sources apart", async () => {
  const settings = readSettings({ KAVA_RPC: (await evmNode("kava", 500)).url });
  const streams = [ibc, bridgeOf(vaultOn("kava"))].map((bridge) => ({ bridge, chain: "kava" }));
  const context = {
    ...{ settings, sources: new Sources(settings), registry: { chain: findChain } },
    ...{ snapshots: { current: async () => ({ streams }) }, coins: { describe: async () => ({}) } },
  };
  expect((await dependenciesRoute.answer({}, context)).body.chains).toMatchObject({
    kava: { status: "ok" },
    kava_cometbft: { status: "degraded", detail: "It has no endpoint. Set KAVA_COMETBFT_RPC." },
  });
});
