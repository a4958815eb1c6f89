// Bitcoin's byte formats. Only this file uses bitcoinjs-lib, and it loads it on first use.
import type * as Bitcoin from "bitcoinjs-lib";
import { InputError } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { hash256, merkleRoot, spellHash } from "./hashes.js";
import { BadBlock, checkWork, type Header, headerOf } from "./headers.js";
import type { Network } from "./networks.js";

export interface Transaction {
  /** Its txid, in the byte order in which it is hashed. */
  hash: Buffer;
  outputs: { script: Buffer; satoshis: bigint }[];
}

export interface Block extends Header {
  transactions: Transaction[];
  raw: Buffer;
}

const MOST_BLOCK_BYTES = 4_000_000;
const ALL_SATOSHIS = 21_000_000n * 100_000_000n;
const WITNESS_COMMITMENT = Buffer.from("6a24aa21a9ed", "hex");

let loading: Promise<typeof Bitcoin> | undefined;
const library = () => (loading ??= import("bitcoinjs-lib"));

const viewOf = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Undefined unless all of the text is hex, of which `Buffer.from` would quietly read a part. */
export function bytesOfHex(text: string): Buffer | undefined {
  const digits = text.trim().replace(/^0x/i, "");
  const bytes = Buffer.from(digits, "hex");
  return Buffer.byteLength(digits) === 2 * bytes.length ? bytes : undefined;
}

/** Hashes the bytes as they came, less the witnesses. The library would encode them anew. */
function transactionOf(tx: Bitcoin.Transaction, raw: Buffer): Transaction {
  const parts = tx.hasWitnesses()
    ? [raw.subarray(0, 4), raw.subarray(6, tx.byteLength(false) - 2), raw.subarray(-4)]
    : [raw];
  return {
    hash: hash256(...parts),
    outputs: tx.outs.map(({ script, value }) => ({ script: viewOf(script), satoshis: value })),
  };
}

/** Parses a block, and checks that its header commits to every byte of it. */
export async function decodeBlock(raw: Buffer, height: number) {
  const header = headerOf(raw, height);
  if (raw.length > MOST_BLOCK_BYTES) throw new BadBlock(height, `has more than ${MOST_BLOCK_BYTES} bytes`);
  const { Block } = await library();
  let parsed: Bitcoin.Block;
  try {
    parsed = Block.fromBuffer(raw);
  } catch {
    throw new BadBlock(height, "is cut off or garbled");
  }
  const txs = parsed.transactions ?? [];
  const [coinbase] = txs;
  // Only a coinbase shows that the tree's leaves are transactions, and not its inner nodes.
  if (!coinbase?.isCoinbase()) throw new BadBlock(height, "does not begin with a coinbase");
  if (parsed.byteLength() !== raw.length) throw new BadBlock(height, "has bytes that belong to no transaction");

  let at = txs.reduce((start, tx) => start - tx.byteLength(), raw.length);
  const raws = txs.map((tx) => raw.subarray(at, (at += tx.byteLength())));
  const transactions = txs.map((tx, i) => transactionOf(tx, raws[i] as Buffer));
  const hashes = transactions.map(({ hash }) => hash);
  if (spellHash(merkleRoot(hashes)) !== header.merkleRoot) throw new BadBlock(height, "does not match its merkle root");
  // Repeating the last transactions leaves the root as it was (CVE-2012-2459).
  if (new Set(hashes.map((hash) => hash.toString("latin1"))).size < hashes.length) {
    throw new BadBlock(height, "holds a transaction twice");
  }
  const block: Block = { ...header, transactions, raw };
  return { block, coinbase, hasWitnesses: parsed.hasWitness(), raws };
}

function witnessesHold(coinbase: Bitcoin.Transaction, raws: readonly Buffer[]): boolean {
  const root = merkleRoot(raws.map((raw, i) => (i === 0 ? Buffer.alloc(32) : hash256(raw))));
  const stated = coinbase.outs.findLast(
    ({ script }) => script.length >= 38 && WITNESS_COMMITMENT.equals(script.subarray(0, 6)),
  );
  const [nonce] = coinbase.ins[0]?.witness ?? [];
  return Boolean(stated && nonce && hash256(root, nonce).equals(stated.script.subarray(6, 38)));
}

/** A block that has passed every check that needs no other block. */
export async function checkedBlock(network: Network, raw: Buffer, height: number): Promise<Block> {
  checkWork(network, headerOf(raw, height));
  const { block, coinbase, hasWitnesses, raws } = await decodeBlock(raw, height);
  if (hasWitnesses && !witnessesHold(coinbase, raws))
    throw new BadBlock(height, "does not match its witness commitment");
  const { script } = await library();
  const stated = viewOf(script.compile([script.number.encode(height)]));
  if (height >= network.statesHeightFrom && !stated.equals(coinbase.ins[0]?.script.subarray(0, stated.length) ?? raw)) {
    throw new BadBlock(height, "states another height in its coinbase");
  }
  return block;
}

/** A transaction that is in no block. Its inputs and signatures are not checked: that takes a node. */
export async function decodeTransaction(raw: Buffer): Promise<Transaction> {
  const { Transaction } = await library();
  let tx: Bitcoin.Transaction;
  try {
    tx = Transaction.fromBuffer(raw);
  } catch {
    throw new InputError("That is not a whole Bitcoin transaction. Send it as it is broadcast, and not as a PSBT.");
  }
  const total = tx.outs.reduce((sum, { value }) => sum + BigInt.asUintN(64, value), 0n);
  if (tx.ins.length === 0 || tx.isCoinbase() || total > ALL_SATOSHIS || tx.byteLength() !== raw.length) {
    throw new InputError("No node would relay that transaction. Send it as it is broadcast.");
  }
  return transactionOf(tx, raw);
}

/** The output script that pays an address. One that has no address is given as its descriptor, `raw(HEX)`. */
export async function scriptOf({ name, prefixes }: Network, typed: string): Promise<Buffer> {
  const [, script] = /^raw\(((?:[\da-f]{2})+)\)$/i.exec(typed) ?? [];
  if (script) return Buffer.from(script, "hex");
  const { address, networks } = await library();
  try {
    if (!typed.toLowerCase().startsWith(`${prefixes.bech32}1`)) {
      return viewOf(address.toOutputScript(typed, { ...networks.bitcoin, ...prefixes }));
    }
    // The library's own way needs a curve for taproot.
    const { version, data } = address.fromBech32(typed.toLowerCase());
    return Buffer.of(version && 0x50 + version, data.length, ...data);
  } catch {
    throw new InputError(`"${oneLine(typed, 100)}" is not an address on Bitcoin's ${name}.`);
  }
}
