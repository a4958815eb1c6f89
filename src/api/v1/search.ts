import { z } from "zod";
import { chains } from "../../model/chains.js";
import { searchTokens } from "../../store/reads/tokens.js";
import { END_OF_TIME } from "../fields.js";
import { route } from "../http/route.js";
import { type Filter, newestTransfers } from "../transfers.js";
import { token } from "./tokens.js";
import { STATUSES, transfer, transferOf } from "./transfers.js";

const MOST = 20;

/** Those with a label that holds the text: an exact one first, then one that starts with it. */
function best<Item>(items: readonly Item[], text: string, labelsOf: (item: Item) => readonly string[]): Item[] {
  const wanted = text.toLowerCase();
  const rankOf = (label: string) => (label === wanted ? 3 : label.startsWith(wanted) ? 2 : +label.includes(wanted));
  return items
    .map((item) => ({ item, rank: Math.max(...labelsOf(item).map((label) => rankOf(label.toLowerCase()))) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST)
    .map(({ item }) => item);
}

export const searchRoute = route({
  path: "/v1/search",
  summary: "Bridges, chains, tokens, addresses and transactions",
  description: "Names and symbols match in part, addresses and hashes in full. At most 20 of each kind.",
  cached: true,
  input: z.strictObject({ q: z.string().max(200, "must have at most 200 characters") }),
  output: z.object({
    bridges: z.array(z.object({ id: z.int(), name: z.string(), displayName: z.string(), chains: z.array(z.string()) })),
    chains: z.array(z.object({ key: z.string(), name: z.string() })),
    tokens: z.array(token),
    addresses: z.array(z.object({ address: z.string(), newestTransfer: transfer })),
    transfers: z.array(transfer).describe("Those of the transaction with this hash, in any status."),
  }),
  async answer({ q }, { sql, registry, snapshots }) {
    const { streams } = await snapshots.current();
    const find = (filter: Partial<Filter>, limit: number) =>
      newestTransfers(sql, { streams, window: { from: 0, to: END_OF_TIME }, ...filter }, limit);
    const [tokens, ofAddress, ofHash] = await Promise.all([
      searchTokens(sql, q, MOST),
      find({ address: q }, 1),
      find({ txHash: q, statuses: STATUSES }, MOST),
    ]);
    const bridges = best(registry.bridges, q, ({ name, displayName, slug }) => [name, displayName, slug]);
    return {
      bridges: bridges.map(({ id, name, displayName, chains }) => ({ id, name, displayName, chains: [...chains] })),
      chains: best(chains, q, ({ key, name, aliases }) => [key, name, ...aliases]).map(({ key, name }) => ({
        key,
        name,
      })),
      tokens: tokens.map((row) => token.parse(row)),
      addresses: ofAddress.map((row) => ({
        address: [row.txFrom, row.txTo].find((party) => party?.toLowerCase().endsWith(q.toLowerCase())) ?? q,
        newestTransfer: transferOf(row),
      })),
      transfers: ofHash.map(transferOf),
    };
  },
});
