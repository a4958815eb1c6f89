import type { Bridge } from "../kit/bridge.js";
import type { Chain } from "../model/chains.js";
import type { Sighting } from "../model/notice.js";
import type { Range } from "../model/ranges.js";
import type { Mark, Reading, Tip, Unit } from "../model/stream.js";
import type { Settings } from "../runtime/settings.js";
import type { Database } from "../store/database.js";
import type { Meter } from "./meter.js";

/** On whose behalf a source is asked. */
export interface Errand {
  /** Work at the head, which goes ahead of backfills. */
  urgent?: boolean;
  bridge?: string;
  signal?: AbortSignal;
  /** A reader takes from it what it holds, and asks only for the rest. */
  survey?: Survey;
}

/** What a source has read ahead for several bridges. */
export interface Survey {
  range: Range;
}

/** Reads one bridge on one chain. */
export interface Reader {
  /** The origins that its findings can have. */
  readonly origins: ReadonlySet<number>;
  /** The chain as this stream sees it, where it cannot read up to the chain's own tip. */
  readonly source?: Source;
  /** All that its follower reads makes events, even below the head at which it began: a minter must miss none. */
  readonly isAllNews?: boolean;
  /** Where records change after first sight: the ages, in positions, at which a follower reads them again. */
  readonly rereadAfter?: readonly number[];
  /** Its chain replaces no block, so old ones need not be looked up again, and may have been pruned. */
  readonly neverForks?: boolean;
  /** Reads the range, or a first part of it where the whole would take too much time or memory. */
  read(range: Range, errand: Errand): Promise<Reading>;
  /** Lets it share calls with the chain's other followers, until the function that it returns is called. */
  follow(): () => void;
}

export interface TokenDetails {
  symbol?: string;
  decimals?: number;
}

/** One chain or API. Its positions are blocks, or seconds where it has no blocks. */
export interface Source {
  /** By default blocks. */
  readonly unit?: Unit;
  /** A tip that is about a second old at most. Given the one that the caller has, it waits for the next. */
  tip(previous?: Tip): Promise<Tip>;
  /** Asks for the tip at once. */
  poll(): Promise<Tip>;
  /** Undefined for a height that has no block. */
  mark(position: number, errand: Errand): Promise<Mark | undefined>;
  /** What a transaction that a front end has announced, by its hash or its bytes, has to do with these bridges. */
  inspect?(announced: string, bridges: readonly Bridge[]): Promise<Sighting | undefined>;
  open(bridge: Bridge, chain: string): Promise<Reader>;
  /** Reads the range, or a first part of it, for all of these open bridges at once. Undefined where that saves nothing. */
  survey?(bridges: readonly string[], range: Range, errand: Errand): Promise<Survey | undefined>;
  describe(token: string): Promise<TokenDetails>;
  /** Drops what it has kept of a range that is to be reindexed. */
  forget?(range: Range): Promise<void>;
  /** The position of a transaction. Undefined where it is unknown there. */
  locate?(txHash: string): Promise<number | undefined>;
}

/** What a source is made from. */
export interface Setup {
  chain: Chain;
  endpoints: readonly string[];
  settings: Settings;
  meter: Meter;
  /** Absent for `try`. */
  sql?: Database;
}
