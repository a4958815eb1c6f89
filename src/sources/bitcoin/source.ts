import { LRUCache } from "lru-cache";
import type { Bridge } from "../../kit/bridge.js";
import { Fault, InputError } from "../../model/fault.js";
import type { Sighting } from "../../model/notice.js";
import type { Range } from "../../model/ranges.js";
import type { Mark, Reading, Tip } from "../../model/stream.js";
import { now } from "../../model/time.js";
import { noFindings } from "../findings.js";
import { expectedOf } from "../expected.js";
import type { Errand, Reader, Setup, Source, TokenDetails } from "../source.js";
import { TipPoll } from "../tip-poll.js";
import { type Blocks, markOf } from "./blocks.js";
import { merkleBranch, spellHash } from "./hashes.js";
import type { Header } from "./headers.js";
import { type Network, NETWORKS } from "./networks.js";
import { Payments } from "./payments.js";
import { PulledBlocks } from "./pulled.js";
import { notKept, PushedBlocks } from "./pushed.js";
import { bytesOfHex, decodeTransaction } from "./wire.js";

/** A read ends after this many blocks or this long, so that little is lost with it. */
const READ_BLOCKS = 50;
const READ_MS = 3000;

/** Bitcoin, from the endpoints in BITCOIN_RPC or, without any, from a relayer. */
export class BitcoinSource implements Source {
  readonly network: Network;
  readonly blocks: Blocks;
  readonly #tips: TipPoll;
  readonly #headers = new LRUCache<string, Header, number>({
    max: 1000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.blocks.headerAt(context, {}),
  });
  readonly #leaves = new LRUCache<string, Buffer[], Header>({
    max: 16,
    ignoreFetchAbort: true,
    fetchMethod: (_hash, _stale, { context }) => this.blocks.leavesOf(context),
  });

  constructor(private readonly setup: Setup) {
    const { endpoints, settings, sql } = setup;
    this.network = NETWORKS[settings.BITCOIN_NETWORK];
    this.blocks = endpoints.length > 0 ? new PulledBlocks(this.network, setup) : new PushedBlocks(this.network, sql);
    this.#tips = new TipPoll(async () => {
      const head = markOf(await this.blocks.head());
      return { head, finalized: head.position - settings.BITCOIN_CONFIRMATIONS + 1 };
    });
  }

  tip(previous?: Tip): Promise<Tip> {
    return this.#tips.after(previous);
  }

  poll(): Promise<Tip> {
    return this.#tips.poll();
  }

  async mark(position: number, errand: Errand): Promise<Mark | undefined> {
    const header = await this.blocks.headerAt(position, errand);
    if (header) return markOf(header);
    // Below the first pushed block nothing is known, which is not to say that nothing is there.
    if (position < ((await this.blocks.earliest?.())?.height ?? 0)) throw notKept(position);
    return undefined;
  }

  async open(bridge: Bridge): Promise<Reader> {
    const payments = await Payments.of(bridge, this.setup.settings);
    return {
      origins: payments.origins,
      isAllNews: true,
      read: (range, errand) => this.#read(payments, range, errand),
      follow: () => () => undefined,
    };
  }

  describe(token: string): Promise<TokenDetails> {
    const symbol = token === NETWORKS.mainnet.coin ? "BTC" : "test BTC";
    return Promise.resolve(Object.values(NETWORKS).some(({ coin }) => coin === token) ? { symbol, decimals: 8 } : {});
  }

  async locate(txHash: string): Promise<number | undefined> {
    if (!this.blocks.locate) throw new Fault("misconfigured", "only a node can find a transaction. Set BITCOIN_RPC.");
    return this.blocks.locate(txHash.replace(/^0x/, ""));
  }

  async inspect(rawHex: string, bridges: readonly Bridge[]): Promise<Sighting> {
    const raw = bytesOfHex(rawHex);
    if (!raw) throw new InputError("The transaction is not hex. Send it as it is broadcast, and not as a PSBT.");
    const tx = await decodeTransaction(raw);
    const where = { position: 0, blockHash: undefined, time: now() };
    const expect = async (bridge: Bridge) =>
      expectedOf(bridge, (await Payments.of(bridge, this.setup.settings)).map([tx], where));
    const expected = (await Promise.all(bridges.map(expect))).flat();
    const rejection = expected.length === 0 ? "It pays no bridge that is followed." : undefined;
    return { txHash: `0x${spellHash(tx.hash)}`, expected, rejection, mayChange: false };
  }

  /** The header at a height of the chain that ends in `head`. However many ask, a node is asked once a head. */
  headerUnder(head: Mark, height: number): Promise<Header | undefined> {
    return this.#headers.fetch(`${head.hash} ${height}`, { context: height });
  }

  /** Where a transaction stands in its block, and the hashes that lead from it to the merkle root. */
  async branchOf(header: Header, txid: string): Promise<{ index: number; branch: string[] }> {
    const leaves = await this.#leaves.forceFetch(header.hash, { context: header });
    const index = leaves.findIndex((leaf) => spellHash(leaf) === txid);
    if (index < 0) throw new Fault("outdated", `block ${header.height} no longer holds ${txid}`);
    return { index, branch: merkleBranch(leaves, index).map(spellHash) };
  }

  async #read(payments: Payments, { from, to }: Range, errand: Errand): Promise<Reading> {
    const deadline = performance.now() + READ_MS;
    const found = noFindings();
    let parent = from > 0 ? await this.blocks.headerAt(from - 1, errand) : undefined;
    for (let height = from; ; height++) {
      const block = await this.blocks.blockAt(height, errand);
      if (parent && block.parent !== parent.hash) {
        throw new Fault("outdated", `block ${height} is not a child of the block that was read before it`);
      }
      payments.map(block.transactions, { position: height, blockHash: block.hash, time: block.time }, found);
      parent = block;
      if (height >= Math.min(to, from + READ_BLOCKS - 1) || performance.now() > deadline) {
        return { ...found, range: { from, to: height }, last: markOf(block) };
      }
    }
  }
}
