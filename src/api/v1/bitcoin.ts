import { z } from "zod";
import { apiOn } from "../../kit/bridge.js";
import { fingerprintOf } from "../../model/checkpoints.js";
import { acceptBlocks, Misfit } from "../../sources/bitcoin/push.js";
import { PushedBlocks } from "../../sources/bitcoin/pushed.js";
import { fingerprintsOfTransfers } from "../../store/bitcoin.js";
import type { Context } from "../context.js";
import { hash32, wholeNumber } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { nothing, route } from "../http/route.js";
import { transfersOfTransaction } from "../transfers.js";
import { transfer, transferOf } from "./transfers.js";

const MOST_BLOCKS = 2016;
/** Eight blocks of the largest size. */
const MOST_PUSH_BYTES = 64 << 20;
const RECENT_BLOCKS = 100;

const SHAPE = "must each be {height, rawBlockHex}";
const pushed = z.object(
  {
    height: wholeNumber(0, 2 ** 31 - 1, "must each have a height that is a whole number"),
    rawBlockHex: z.string(SHAPE),
  },
  SHAPE,
);

function pushedBlocks({ bitcoin }: Context): PushedBlocks {
  if (bitcoin.blocks instanceof PushedBlocks) return bitcoin.blocks;
  throw new HttpError(409, "Blocks are pulled here. Unset BITCOIN_RPC to push them.");
}

export const relayerRoutes = [
  route({
    method: "put",
    path: "/v1/bitcoin/blocks",
    summary: "Push Bitcoin blocks",
    description:
      "The body is the list itself: an unbroken run, of which all is kept or none. A damaged block is 400, " +
      "and a run that does not join the kept chain 409. Another block at a known height is a reorg.",
    admin: true,
    alsoFor: "BITCOIN_RELAYER_TOKEN",
    bodyBytes: MOST_PUSH_BYTES,
    bodyAs: "blocks",
    input: z.strictObject({
      blocks: z
        .array(z.unknown(), "must be a list of {height, rawBlockHex}")
        .describe("Each is {height, rawBlockHex}.")
        .min(1, "must list at least one block")
        .max(MOST_BLOCKS, `must list at most ${MOST_BLOCKS}`)
        .pipe(z.array(pushed)),
    }),
    output: z.object({
      height: z.int().describe("Of the newest block that is kept now."),
      replaced: z.int().describe("How many blocks a reorg took away."),
    }),
    async answer({ blocks }, context) {
      pushedBlocks(context);
      return acceptBlocks(context.sql, context.settings, blocks).catch((error: unknown) => {
        throw error instanceof Misfit ? new HttpError(409, error.message) : error;
      });
    },
  }),
  route({
    path: "/v1/bitcoin/blocks",
    summary: "Where a relayer resumes",
    description: "Push from the block after the newest of `recent` that your node has too.",
    admin: true,
    alsoFor: "BITCOIN_RELAYER_TOKEN",
    input: nothing,
    output: z.object({
      network: z.string(),
      height: z.int().nullable().describe("Of the newest block that is kept. Null before the first push."),
      firstHeight: z.int().nullable(),
      recent: z.array(z.object({ height: z.int(), hash: z.string() })).describe("Up to 100, newest first."),
    }),
    async answer(_, context) {
      const blocks = pushedBlocks(context);
      const [first, recent] = await Promise.all([blocks.earliest(), blocks.newest(RECENT_BLOCKS)]);
      return {
        network: context.bitcoin.network.name,
        height: recent[0]?.height ?? null,
        firstHeight: first?.height ?? null,
        recent: recent.map(({ height, hash }) => ({ height, hash })),
      };
    },
  }),
];

const confirmations = z.int().describe("Its block's own height is the first. 0 once the chain has lost that block.");
const byTxid = z.strictObject({ txid: hash32 });

/** A transaction's deposits, each held against the chain as it is now, which the follower may not have read yet. */
async function depositsOf(context: Context, txHash: string) {
  const { sql, bitcoin } = context;
  // What a protocol's API lists has no block.
  const rows = (await transfersOfTransaction(context, "bitcoin", txHash)).filter(
    ({ stream }) => !apiOn(stream.bridge, "bitcoin"),
  );
  if (rows.length === 0) {
    throw new HttpError(404, "No deposit of that transaction has been read. /v1/notices has those that are pending.");
  }
  const [fingerprints, { head }] = await Promise.all([fingerprintsOfTransfers(sql, txHash), bitcoin.tip()]);
  return Promise.all(
    rows.map(async (row) => {
      const header = row.status === "reorged" ? undefined : await bitcoin.headerUnder(head, row.position);
      const block = header && fingerprintOf(header.hash) === fingerprints.get(row.id) ? header : undefined;
      return { row, block, confirmations: block ? Math.max(1, head.position - row.position + 1) : 0 };
    }),
  );
}

export const depositRoutes = [
  route({
    path: "/v1/bitcoin/deposits/:txid",
    summary: "A Bitcoin transaction's deposits, with their confirmations",
    input: byTxid,
    output: z.object({
      data: z.array(transfer.extend({ blockHash: z.string().nullable(), confirmations })),
      requiredConfirmations: z.int(),
    }),
    answer: async ({ txid }, context) => ({
      data: (await depositsOf(context, txid)).map(({ row, block, confirmations }) => ({
        ...transferOf(row),
        blockHash: block?.hash ?? null,
        confirmations,
      })),
      requiredConfirmations: context.settings.BITCOIN_CONFIRMATIONS,
    }),
  }),
  route({
    path: "/v1/bitcoin/deposits/:txid/proof",
    summary: "The merkle proof of a Bitcoin deposit",
    description: "Hashes are spelled as nodes and explorers show them: reverse their bytes before hashing.",
    input: byTxid,
    output: z.object({
      txid: z.string(),
      status: transfer.shape.status,
      confirmations,
      height: z.int(),
      blockHash: z.string(),
      header: z.string().describe("The block's 80 bytes of header, as hex."),
      merkleRoot: z.string(),
      index: z.int().describe("The transaction's place in its block."),
      branch: z.array(z.string()).describe("Its partners on the way to the root, lowest first."),
    }),
    async answer({ txid: txHash }, context) {
      const { row, block, confirmations } = (await depositsOf(context, txHash)).find(({ block }) => block) ?? {};
      if (!row || !block || !confirmations) {
        throw new HttpError(409, "The chain has lost that deposit's block. It has a proof again if it is mined again.");
      }
      const { height, hash: blockHash, bytes, merkleRoot } = block;
      const txid = txHash.slice(2);
      const path = await context.bitcoin.branchOf(block, txid);
      const header = bytes.toString("hex");
      return { txid, status: row.status, confirmations, height, blockHash, header, merkleRoot, ...path };
    },
  }),
];
