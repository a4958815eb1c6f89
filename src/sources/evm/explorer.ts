import { z } from "zod";
import type { Bridge } from "../../kit/bridge.js";
import type { TransactionWatch } from "../../kit/watches.js";
import type { Chain } from "../../model/chains.js";
import { ensure, groupBy } from "../../model/collections.js";
import type { Findings } from "../../model/stream.js";
import { DAY, now } from "../../model/time.js";
import { explorerSetting, type Settings } from "../../runtime/settings.js";
import { keepPayment, noFindings } from "../findings.js";
import { ExplorerApi, Pace } from "./explorer-api.js";
import { originOf } from "./filters.js";

/** The chains that Etherscan serves. Any other needs a setting of its own. */
// prettier-ignore
const ON_ETHERSCAN = [
  "abstract", "arbitrum", "avax", "base", "berachain", "bsc", "celo", "ethereum", "fraxtal", "hyperliquid", "katana",
  "linea", "mantle", "megaeth", "monad", "optimism", "plasma", "polygon", "sei", "sepolia", "sonic", "stable", "taiko",
  "unichain", "wc", "xdai", "xdc",
];

const PAGE = 1000;
/** No page may reach past this many results. */
const WINDOW = 10_000;
/** Explorers cut replies short at sizes of their own, so any reply this long may have more behind it. */
const LEAST_CAP = 100;
/** An explorer refuses a time that is in its future, and clocks differ. */
const SKEW_SECONDS = 15;
const LEAST_POLL_SECONDS = 30;
/** For following, out of the free plan's 100,000. */
const DAILY_CALLS = 80_000;

const digits = z.string().regex(/^\d+$/);
const hex = z
  .string()
  .toLowerCase()
  .regex(/^(0x[0-9a-f]*)?$/);
const listed = z.object({
  blockNumber: digits.transform(Number),
  blockHash: hex.length(66),
  timeStamp: digits.transform(Number),
  hash: hex,
  from: hex,
  to: hex.nullish(),
  value: digits.transform(BigInt),
  input: hex,
  isError: z.string(),
  txreceipt_status: z.string().nullish(),
});
type Listed = z.infer<typeof listed>;

/** Blockscout wraps the number. */
const blockNumber = z
  .union([digits, z.object({ blockNumber: digits }).transform((reply) => reply.blockNumber)])
  .transform(Number);

/** The key goes to its own host only. */
function urlOf({ key, chainId }: Chain, { ETHERSCAN_API, ETHERSCAN_API_KEY, explorers }: Settings): URL | undefined {
  const own = explorers[explorerSetting(key)];
  if (own === "none" || (!own && !(ETHERSCAN_API_KEY && ON_ETHERSCAN.includes(key)))) return undefined;
  const url = new URL(own ?? ETHERSCAN_API);
  if (url.origin === new URL(ETHERSCAN_API).origin) {
    url.searchParams.set("chainid", String(chainId));
    if (ETHERSCAN_API_KEY && !url.searchParams.has("apikey")) url.searchParams.set("apikey", ETHERSCAN_API_KEY);
  }
  return url;
}

/** What a stream cannot see under these settings, and what would let it. */
export function blindSpotOf({ watches }: Bridge, chain: Chain, settings: Settings): string | undefined {
  const needsExplorer = watches.some((watch) => watch.kind === "transactions" && watch.chain === chain.key);
  if (!needsExplorer || chain.family !== "evm" || urlOf(chain, settings)) return undefined;
  const own = explorerSetting(chain.key);
  const setting = ON_ETHERSCAN.includes(chain.key) && !settings.explorers[own] ? "ETHERSCAN_API_KEY" : own;
  return `plain transfers of the chain's coin are not seen without ${setting}`;
}

/** The number by which stored rows remember the watch that found them. */
export const originOfCoins = ({ address }: TransactionWatch): number => originOf({ address, topics: ["coins"] });

/** What all chains on one host share. */
interface Host {
  pace: Pace;
  /** The calls that one poll of every chain makes: one for each chain and one for each address on it. */
  round: Set<string>;
}

/** Lists the transactions of addresses on one chain. */
export class Explorer {
  readonly #api: ExplorerApi;
  readonly #round: Set<string>;
  #indexed = -1;
  #askedAt = -Infinity;
  #asking: Promise<void> | undefined;

  constructor(chain: Chain, url: URL, { pace, round }: Host) {
    this.#api = new ExplorerApi(chain, url, pace);
    this.#round = round.add(chain.key);
  }

  /**
   * The last block that may be read. It moves in steps, so that a follower reads many blocks to a call, and the steps
   * lengthen with the addresses, so that following them all, and reading again at finality, fits the free plan.
   */
  async head(): Promise<number> {
    const interval = Math.max(LEAST_POLL_SECONDS, (2 * this.#round.size * DAY) / DAILY_CALLS);
    if (now() - this.#askedAt >= interval) await this.#refresh();
    return this.#indexed;
  }

  /** The last block that may be read, which is `block` or later. */
  async reach(block: number): Promise<number> {
    if (block > this.#indexed) await this.#refresh();
    if (block <= this.#indexed) return this.#indexed;
    throw this.#api.fault("not-there-yet", `has block ${this.#indexed}, but not yet ${block}`);
  }

  /** The watches' transfers in a range of blocks, both ends included. It fails unless the explorer has them all. */
  async read(watches: readonly TransactionWatch[], from: number, to: number, signal?: AbortSignal): Promise<Findings> {
    // Before the lists, not after: an empty list may be older than a later answer.
    await this.reach(to);
    const found = noFindings();
    for (const [address, alike] of groupBy(watches, (watch) => watch.address)) {
      this.#round.add(`${this.#api.chain.key} ${address}`);
      for (const tx of await this.#list(address, from, to, signal)) for (const watch of alike) map(watch, tx, found);
    }
    found.transfers.sort((a, b) => a.position - b.position);
    return found;
  }

  /** `eth_blockNumber` would ask the explorer's node, which runs ahead of its index. */
  #refresh(): Promise<void> {
    const query = { module: "block", action: "getblocknobytime", timestamp: now() - SKEW_SECONDS, closest: "before" };
    return (this.#asking ??= this.#api
      .ask(query, blockNumber)
      .then((newest) => {
        // Its newest block may be half written.
        this.#indexed = newest - 1;
        this.#askedAt = now();
      })
      .finally(() => (this.#asking = undefined)));
  }

  async #list(address: string, from: number, to: number, signal?: AbortSignal): Promise<Iterable<Listed>> {
    const byHash = new Map<string, Listed>();
    const ask = async (startblock: number, endblock: number, page: number, offset: number) => {
      const query = { module: "account", action: "txlist", address, startblock, endblock, page, offset, sort: "asc" };
      const rows = await this.#api.ask(query, z.array(listed), signal);
      const isInPlace = ({ blockNumber }: Listed, i: number) =>
        blockNumber >= (rows[i - 1]?.blockNumber ?? startblock) && blockNumber <= endblock;
      if (!rows.every(isInPlace)) throw this.#api.fault("unavailable", "ignored the range or the order of a query");
      for (const row of rows) byHash.set(row.hash, row);
      return rows;
    };

    // Each query starts at the last one's last block, so only a single block is ever read by pages.
    for (let start = from; start <= to;) {
      const rows = await ask(start, to, 1, PAGE);
      const last = rows.at(-1)?.blockNumber;
      if (last === undefined || rows.length < LEAST_CAP) break;
      for (let page = 2; last === start; page++) {
        if (page * rows.length > WINDOW) throw this.#api.fault("unavailable", `cannot list all of block ${last}`);
        if ((await ask(last, last, page, rows.length)).length < rows.length) break;
      }
      start = Math.max(last, start + 1);
    }
    return byHash.values();
  }
}

function map(watch: TransactionWatch, tx: Listed, found: Findings): void {
  const { from, value, blockHash, hash: txHash, blockNumber: position, timeStamp: time } = tx;
  if (tx.isError !== "0" || tx.txreceipt_status === "0") return;
  const place = { position, blockHash, time, txHash, origin: originOfCoins(watch), ordinal: 0 };
  keepPayment(found, watch, { from, to: tx.to || undefined, value, input: tx.input || "0x" }, place);
}

/** A process's explorers. */
export class Explorers {
  readonly #settings: Settings;
  readonly #hosts = new Map<string, Host>();
  readonly #byChain = new Map<string, Explorer>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Undefined where the settings give the chain none. */
  of(chain: Chain): Explorer | undefined {
    const url = urlOf(chain, this.#settings);
    if (!url) return undefined;
    const newHost = () => ({ pace: new Pace(this.#settings.ETHERSCAN_CALLS_PER_SECOND), round: new Set<string>() });
    return ensure(this.#byChain, chain.key, () => new Explorer(chain, url, ensure(this.#hosts, url.origin, newHost)));
  }
}
