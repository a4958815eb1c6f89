import { z } from "zod";
import { blockOf } from "../../model/stream.js";
import { DAY, now } from "../../model/time.js";
import { isUsdOnly, spellUsd } from "../../model/value.js";
import { pageOf } from "../cursor.js";
import { END_OF_TIME, placeOfTransfer, transferCursor, wholeNumber } from "../fields.js";
import { Reply, route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { newestTransfers } from "../transfers.js";
import { ALL, bridgeId, CAMEL_CASE, chainOrAll, keyOf, listedOn, observedOn, ofBridge, timestamp } from "./scope.js";

const MOST_ROWS = 10_000;

const chainAndAddress = z
  .string()
  .regex(/^[^:]+:\s*\S/, "must be chain:address, such as ethereum:0x1234…")
  .transform((text) => {
    const colon = text.indexOf(":");
    return { chain: keyOf(text.slice(0, colon).trim()), name: text.slice(colon + 1).trim() };
  });

export const transactionsRoute = route({
  path: "/transactions/:id",
  summary: "Transfers, newest first",
  description: "The header `X-Has-More` says whether more follow, and `X-Next-Cursor` then leads to them.",
  aliases: { ...CAMEL_CASE, sourceChain: "sourcechain" },
  input: z
    .strictObject({
      id: z
        .union(
          [
            z
              .string()
              .regex(/^all$/i)
              .transform(() => undefined),
            bridgeId,
          ],
          "must be a bridge's id, or all",
        )
        .describe("A bridge's id, or `all`."),
      starttimestamp: timestamp.optional().describe("Inclusive. By default 7 days ago."),
      endtimestamp: timestamp.optional().describe("Inclusive. 0 means none."),
      chain: chainOrAll.optional().describe("Observed on this chain, or by a bridge that has it as destination."),
      sourcechain: z.string().toLowerCase().optional().describe("Value that left this chain."),
      address: chainAndAddress.optional().describe("`chain:address` of the sender or the recipient."),
      limit: wholeNumber(1, MOST_ROWS).default(MOST_ROWS),
      cursor: transferCursor,
    })
    .refine(({ chain, sourcechain }) => !chain || !sourcechain, "Give chain or sourcechain, not both."),
  output: z.array(
    z.object({
      tx_hash: z.string(),
      ts: z.iso.datetime(),
      tx_block: z.int().nullable(),
      tx_from: z.string().nullable(),
      tx_to: z.string().nullable(),
      token: z.string(),
      amount: z.string().describe("In base units, or in dollars where `is_usd_volume` is true."),
      is_usd_volume: z.boolean(),
      is_deposit: z.boolean().optional().describe("As observed on `chain`. Absent with `sourcechain`."),
      sourceChain: z.string().optional(),
      chain: z.string(),
      bridge_name: z.string(),
      usd_value: z.string().nullable(),
    }),
  ),
  async answer({ id, chain, sourcechain, address, limit, cursor, ...times }, { sql, snapshots, registry }) {
    const source = sourcechain && keyOf(sourcechain);
    const listed = listedOn(ofBridge((await snapshots.current()).streams, registry, id), source ?? chain ?? ALL);
    const filter = {
      streams: observedOn(listed, address?.chain ?? ALL),
      window: { from: times.starttimestamp ?? now() - 7 * DAY, to: (times.endtimestamp || END_OF_TIME) + 1 },
      depositsOf: source ? idsOf(observedOn(listed, source)) : undefined,
      address: address?.name,
      before: cursor,
    };
    const { rows, next } = pageOf(await newestTransfers(sql, filter, limit + 1), limit, placeOfTransfer);
    const body = rows.map((row) => ({
      tx_hash: row.txHash,
      ts: new Date(row.time * 1000).toISOString(),
      tx_block: blockOf(row.position, row.stream.unit),
      tx_from: row.txFrom,
      tx_to: row.txTo,
      token: row.token,
      amount: isUsdOnly(row) ? spellUsd(row.usdE8 ?? 0n) : row.amount,
      is_usd_volume: isUsdOnly(row),
      is_deposit: sourcechain ? undefined : row.isDeposit,
      sourceChain: sourcechain,
      chain: row.stream.chain,
      bridge_name: row.stream.bridge.name,
      usd_value: row.usdE8 && spellUsd(row.usdE8),
    }));
    return new Reply(body, { headers: { "x-has-more": String(!!next), ...(next && { "x-next-cursor": next }) } });
  },
});
