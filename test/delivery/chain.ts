import { compare, fingerprintsIn } from "../../src/model/compare.js";
import type { Range } from "../../src/model/ranges.js";
import type { StreamKey } from "../../src/model/stream.js";
import { hourOf, now } from "../../src/model/time.js";
import { E8 } from "../../src/model/value.js";
import { reprice } from "../../src/store/awaited-prices.js";
import { setFollowFrom } from "../../src/store/control.js";
import type { Database } from "../../src/store/database.js";
import { loadStream } from "../../src/store/streams.js";
import { ensureTokens, saveDetails } from "../../src/store/tokens.js";
import { revise } from "../../src/store/revise.js";
import { heldIn } from "../../src/store/rows.js";
import { append } from "../../src/store/write.js";
import { address, hash, USDC } from "../api/samples.js";

/** The head that a stream had when it was first followed. */
export const HEAD = 100;

/** A transfer whose amount is its `n`, by which tests know it. */
export interface Move {
  n: number;
  block: number;
  /** Null while its price is awaited. */
  usd?: number | null;
  from?: string;
  fork?: number;
}

/** One stream, written through the store's real write path. */
export class Writer {
  #block = HEAD;

  private constructor(
    readonly sql: Database,
    readonly key: StreamKey,
    readonly tokenId: number,
    readonly time = now(),
  ) {}

  static async open(sql: Database, { bridge = "ferry", chain = "ethereum", isFollowed = true } = {}): Promise<Writer> {
    const [token] = await ensureTokens(sql, chain, [{ address: USDC.address, priceKey: "usdc" }]);
    await saveDetails(sql, token.id, USDC);
    const writer = new Writer(sql, { bridge, chain }, token.id);
    if (isFollowed) await writer.follow(HEAD);
    return writer;
  }

  stream() {
    return loadStream(this.sql, this.key);
  }

  async follow(head: number): Promise<void> {
    await setFollowFrom(this.sql, (await this.stream()).id, 0, head);
  }

  async append(range: Range, moves: Move[], finalized = 0): Promise<void> {
    await append(this.sql, await this.#write(range, moves, finalized));
  }

  async reread(range: Range, moves: Move[], finalized = 0): Promise<void> {
    const write = await this.#write(range, moves, finalized);
    const evidence = { findings: write.reading, fingerprints: fingerprintsIn(write.reading), origins: new Set([0]) };
    const { id, version } = write.stream;
    const held = await heldIn(this.sql, id, range);
    await revise(this.sql, write, { ...compare(held.transfers, evidence), version, held, evidence });
  }

  /** Adds the next block, with these transfers. */
  async mine(moves: (number | Omit<Move, "block">)[], { isFinal = false } = {}): Promise<void> {
    const block = ++this.#block;
    const placed = moves.map((move) => ({ ...(typeof move === "number" ? { n: move } : move), block }));
    await this.append({ from: block, to: block }, placed, isFinal ? block : 0);
  }

  async price(usdPerUnit: number, isFinal = true): Promise<void> {
    const price = { tokenId: this.tokenId, hour: hourOf(this.time), perUnit: usdPerUnit * E8, isFinal };
    await reprice(this.sql, (await this.stream()).id, [price]);
  }

  async #write(range: Range, moves: Move[], finalized: number) {
    const { tokenId, time } = this;
    const rows = moves.map(({ n, block, usd = 1, from = address(1), fork = 0 }) => ({
      tokenId,
      value: usd === null ? undefined : BigInt(usd * E8),
      transfer: {
        ...{ position: block, blockHash: hash(1000 * block + fork), time, txHash: hash(block), origin: 0, ordinal: n },
        ...{ isDeposit: true, token: USDC.address, amount: BigInt(n), from, to: address(2) },
        ...{ farChain: undefined, messageKey: undefined, countsAs: 1 },
      },
    }));
    const transfers = rows.map(({ transfer }) => transfer);
    return {
      stream: await this.stream(),
      reading: { range, transfers, quarantined: [], passed: [], last: undefined },
      finalized,
      rows,
      awaited: moves.some(({ usd }) => usd === null) ? [{ tokenId, hour: hourOf(time), isAnswered: false }] : [],
      isRepair: true,
    };
  }
}

/** Such as "created 7". */
export const told = ({ type, data }) => `${type.split(".")[1]} ${data.amount ?? data.bridge}`;

export const numbers = (count: number, first = 1) => Array.from({ length: count }, (_, i) => first + i);
