import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { storable } from "../../src/model/text.js";
import { DAY, hourOf } from "../../src/model/time.js";
import { perUnitOf, valueOf } from "../../src/model/value.js";
import { reprice } from "../../src/store/awaited-prices.js";
import { totalsHold } from "../../src/store/rollups.js";
import { loadStream } from "../../src/store/streams.js";
import { ensureTokens } from "../../src/store/tokens.js";
import { rewind } from "../../src/store/revise.js";
import { append } from "../../src/store/write.js";
import { freshDatabase } from "../support/database.js";

const MONTH_END = Date.UTC(2025, 0, 31, 22) / 1000;

const hex = fc.uint8Array({ maxLength: 40 }).map((bytes) => `0x${Buffer.from(bytes).toString("hex")}`);
const name = fc.oneof(hex, fc.string({ unit: "binary" }), fc.constantFrom("0x123", "0xzz", "0xé1"));
const transfer = fc.record({
  txHash: name,
  from: fc.option(name, { nil: undefined }),
  isDeposit: fc.boolean(),
  amount: fc.oneof(
    fc.bigInt(0n, 2n ** 256n - 1n),
    fc.bigInt(0n, 10n ** 24n),
    fc.nat(30).map((n) => 10n ** BigInt(n)),
  ),
  countsAs: fc.integer({ min: 1, max: 3 }),
});
const chunks = fc.array(fc.array(transfer, { maxLength: 25 }), { minLength: 1, maxLength: 4 });
const perUnit = fc
  .tuple(fc.double({ min: 1e-9, max: 1e6, noNaN: true }), fc.nat(24))
  .map(([price, decimals]) => perUnitOf(price, decimals));

test("any rows come back as written, and totals equal their sums after writes, a late price and a reorg", async () => {
  const { sql } = await freshDatabase();
  const [{ id: tokenId }] = await ensureTokens(sql, "ethereum", [{ address: "0x01", priceKey: "x" }]);
  let streams = 0;

  async function holds(batches, first, late, head) {
    const key = { bridge: `bridge${streams++}`, chain: "ethereum" };
    const written = [];
    for (const [i, batch] of batches.entries()) {
      const transfers = batch.map((each, j) => {
        const position = 25 * i + j;
        return { ...each, position, time: MONTH_END + 400 * position, token: "0x01", origin: 0, ordinal: 0 };
      });
      const reading = { range: { from: 25 * i, to: 25 * i + 24 }, transfers, quarantined: [], passed: [] };
      const rows = transfers.map((transfer) => ({ transfer, tokenId, value: valueOf(transfer.amount, first) }));
      const awaited = [...new Set(transfers.map(({ time }) => hourOf(time)))].map((hour) => ({
        tokenId,
        hour,
        isAnswered: true,
      }));
      await append(sql, { stream: await loadStream(sql, key), reading, finalized: -1, rows, awaited, isRepair: false });
      written.push(...transfers);
    }
    const stream = await loadStream(sql, key);
    const hours = Array.from({ length: 24 }, (_, i) => MONTH_END + (i * DAY) / 24);
    const expectRows = async (transfers, price) => {
      const rows = await sql`
        select tx_hash, tx_from, amount, (usd_value * 100000000)::int8 as value from bridges.transfers
        where bridge = ${key.bridge} and status <> 'reorged' order by block_number`;
      expect([...rows]).toEqual(
        transfers.map(({ txHash, from, amount }) => ({
          txHash: storable(txHash),
          txFrom: from === undefined ? null : storable(from),
          amount: String(amount),
          value: valueOf(amount, price)?.toString() ?? null,
        })),
      );
      expect(await totalsHold(sql, stream.id, hours)).toBe(true);
      const [{ transfers: count }] =
        await sql`select transfer_count::int as transfers from bridges.streams where id = ${stream.id}`;
      expect(count).toBe(transfers.reduce((sum, { countsAs }) => sum + countsAs, 0));
    };

    await expectRows(written, first);
    await reprice(
      sql,
      stream.id,
      hours.map((hour) => ({ tokenId, hour, perUnit: late, isFinal: true })),
    );
    await expectRows(written, late);
    await rewind(sql, stream, head, head);
    await expectRows(
      written.filter(({ position }) => position <= head),
      late,
    );
  }

  await fc.assert(fc.asyncProperty(chunks, perUnit, perUnit, fc.nat(100), holds), { seed: 1, numRuns: 25 });
});
