import type { Mark } from "../../model/stream.js";
import type { Errand } from "../source.js";
import type { Header } from "./headers.js";
import type { Block } from "./wire.js";

/** The best chain, as a node or a relayer has it. All that it returns has been checked. */
export interface Blocks {
  head(): Promise<Header>;
  /** The oldest header, where the chain is not known from its start. */
  earliest?(): Promise<Header | undefined>;
  /** Undefined outside the pushed blocks. A node that lacks one throws, since it may only lag. */
  headerAt(height: number, errand: Errand): Promise<Header | undefined>;
  blockAt(height: number, errand: Errand): Promise<Block>;
  /** The leaves of a block's merkle tree. */
  leavesOf(header: Header): Promise<Buffer[]>;
  /** The height of a mined transaction. */
  locate?(txid: string): Promise<number | undefined>;
}

export const markOf = ({ height, hash, time }: Header): Mark => ({ position: height, hash, time });
