// What an announced transaction has to do with the bridges: exactly once it is mined, and by its looks until then.
import { LRUCache } from "lru-cache";
import { eventCodec } from "../../kit/abi.js";
import type { Bridge } from "../../kit/bridge.js";
import { ERC20_TRANSFER, type Transaction } from "../../kit/rules.js";
import type { Watch } from "../../kit/watches.js";
import type { Expected, Sighting } from "../../model/notice.js";
import { now } from "../../model/time.js";
import { keepPayment } from "../findings.js";
import type { Line } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { expectedOf } from "../expected.js";
import { wordOf } from "./filters.js";
import { logsOf } from "./logs.js";
import { type RawTransaction, transactionOf } from "./lookups.js";
import { Mapper, type MinedLog } from "./mapping.js";
import { type ChainAccess, watchesOn } from "./reader.js";

/** A contract may be both a token and a bridge. These are the token's transfer, approve and transferFrom. */
const TOKEN_CALLS = /^0x(a9059cbb|095ea7b3|23b872dd)/;

interface Seen {
  txHash: string;
  tx: Transaction;
  isMined: boolean;
  logs: MinedLog[];
}

/** The log that a plain token transfer will leave. */
function foreseenLogs({ from, to: token, input }: Transaction, txHash: string): MinedLog[] {
  const [, to, value] = /^0xa9059cbb([\da-f]{64})([\da-f]{64})/.exec(input) ?? [];
  if (!token || !to || !value) return [];
  const topics = [eventCodec(ERC20_TRANSFER).topic, wordOf(from), `0x${to}`];
  return [{ address: token, topics, data: `0x${value}`, block: 0, blockHash: "", time: now(), txHash }];
}

async function look(line: Line, txHash: string): Promise<Seen | "unknown" | "failed"> {
  const outcomes = await line.sendAll(
    ["eth_getTransactionByHash", "eth_getTransactionReceipt"].map((method) => ({ method, params: [txHash] })),
  );
  const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
  if (refusal) throw refusal;
  const [raw, receipt] = outcomes as [RawTransaction | null, { status?: string; logs?: unknown } | null];
  if (!raw) return "unknown";
  if (Number(receipt?.status) === 0) return "failed";
  const tx = transactionOf(raw);
  const logs = receipt ? logsOf(receipt.logs, { from: 0, to: Infinity }, line) : foreseenLogs(tx, txHash);
  return { txHash, tx, isMined: Boolean(receipt), logs };
}

/** A bridge's watches on the chain. */
interface Watching {
  watches: Watch[];
  mapper: Mapper;
  /** The contracts whose events can be transfers. */
  contracts: Set<string | undefined>;
}

export class Announced {
  readonly #watching = new LRUCache<Bridge, Watching>({
    max: 1000,
    ignoreFetchAbort: true,
    fetchMethod: async (bridge) => {
      const watches = await watchesOn(bridge, this.access);
      const logWatches = watches.filter((watch) => watch.kind === "logs");
      const contracts = new Set(logWatches.flatMap(({ address, rule }) => (address && !rule.isWitness ? address : [])));
      return { watches, contracts, mapper: new Mapper(this.access.chain, logWatches) };
    },
  });

  constructor(private readonly access: ChainAccess) {}

  async inspect(txHash: string, bridges: readonly Bridge[]): Promise<Sighting> {
    const seen = await this.access.pool.run({}, (line) => look(line, txHash));
    if (seen === "unknown") return { txHash, expected: [], mayChange: true };
    if (seen === "failed") return { txHash, expected: [], rejection: "It was mined, and failed.", mayChange: false };
    const expected = (await Promise.all(bridges.map((bridge) => this.#expectedBy(bridge, seen)))).flat();
    const isUnrelated = seen.isMined && expected.length === 0;
    const rejection = isUnrelated ? "It makes no transfer of a bridge that is followed." : undefined;
    return { txHash, expected, rejection, mayChange: !seen.isMined };
  }

  async #expectedBy(bridge: Bridge, { txHash, tx, isMined, logs }: Seen): Promise<Expected[]> {
    const { watches, mapper, contracts } = await this.#watching.forceFetch(bridge);
    const lookups = { tx: () => Promise.resolve(tx), receipt: () => Promise.resolve(logs), call: this.access.call };
    const found = await mapper.map(logs, lookups);

    const { from, to } = tx;
    const place = { position: 0, blockHash: undefined, time: now(), txHash, origin: 0, ordinal: 0 };
    for (const watch of watches) if (watch.kind === "transactions") keepPayment(found, watch, tx, place);
    if (found.transfers.length > 0 || isMined) return expectedOf(bridge, found);
    return contracts.has(to) && tx.input !== "0x" && !TOKEN_CALLS.test(tx.input) ? [{ bridge: bridge.name, from }] : [];
  }
}
