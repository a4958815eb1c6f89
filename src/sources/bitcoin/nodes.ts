// The two kinds of endpoint that BITCOIN_RPC may list.
import { z } from "zod";
import { askFor } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import type { Line } from "../rpc/pool.js";
import { bytesOfHex } from "./wire.js";

export interface Node {
  tipHeight(): Promise<number>;
  hashAt(height: number): Promise<string>;
  header(hash: string): Promise<Buffer>;
  block(hash: string): Promise<Buffer>;
  /** Throws a `no-block` refusal where it knows no such transaction. */
  heightOf(txid: string): Promise<number | undefined>;
}

export const DIALECT: Dialect = {
  texts: [
    ["pruned", /pruned/],
    ["no-block", /no such mempool|transaction not found/],
    ["behind", /out of range|block not (found|available)/],
    ["rate", /work queue depth/],
  ],
  // bitcoind is warming up.
  codes: { [-28]: "behind" },
};

const height = z.int().nonnegative();
const hash = z
  .string()
  .trim()
  .regex(/^[\da-f]{64}$/);
const bytes = z.instanceof(Buffer);
const hex = z.string().transform(bytesOfHex).pipe(bytes);
const digits = z.string().trim().regex(/^\d+$/).transform(Number).pipe(height);

export function bitcoind(line: Line): Node {
  const call = <T>(shape: z.ZodType<T>, method: string, ...params: unknown[]) =>
    askFor(line, { method, params }, shape);
  return {
    async tipHeight() {
      const info = z.object({ blocks: height, headers: height, initialblockdownload: z.boolean() });
      const { blocks, headers, initialblockdownload } = await call(info, "getblockchaininfo");
      if (!initialblockdownload || blocks >= headers) return blocks;
      throw line.endpoint.refusal("behind", `it is still syncing, at block ${blocks} of ${headers}`);
    },
    hashAt: (at) => call(hash, "getblockhash", at),
    header: (of) => call(hex, "getblockheader", of, false),
    block: (of) => call(hex, "getblock", of, 0),
    async heightOf(txid) {
      const { blockhash } = await call(z.object({ blockhash: hash.optional() }), "getrawtransaction", txid, true);
      return blockhash ? (await call(z.object({ height }), "getblockheader", blockhash, true)).height : undefined;
    },
  };
}

export function esplora(line: Line): Node {
  const get = <T>(shape: z.ZodType<T>, method: string, value: string | number, as?: "text" | "bytes") =>
    askFor(line, { method, path: method.replace(/:\w+/, String(value)), as }, shape);
  return {
    tipHeight: () => get(digits, "/blocks/tip/height", "", "text"),
    hashAt: (at) => get(hash, "/block-height/:height", at, "text"),
    header: (of) => get(hex, "/block/:hash/header", of, "text"),
    block: (of) => get(bytes, "/block/:hash/raw", of, "bytes"),
    heightOf: async (txid) =>
      (await get(z.object({ block_height: height.nullish() }), "/tx/:txid/status", txid)).block_height ?? undefined,
  };
}
