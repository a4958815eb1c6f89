import { groupBy } from "../../src/model/collections.js";
import type { Status } from "../../src/model/transfer.js";
import { E8 } from "../../src/model/value.js";
import { copyRows, encodeRows } from "../../src/store/copy.js";
import type { Database } from "../../src/store/database.js";
import { ensureMonths } from "../../src/store/partitions.js";
import { loadStream } from "../../src/store/streams.js";
import { ensureTokens, saveDetails } from "../../src/store/tokens.js";
import { addToTotals, deltasOf, recompute } from "../../src/store/totals.js";

export const address = (n: number) => `0x${n.toString(16).padStart(40, "0")}`;
export const hash = (n: number) => `0x${n.toString(16).padStart(64, "0")}`;

export const USDC = { address: address(0xc0ffee), symbol: "USDC", decimals: 6 };

const USUAL = {
  bridge: "ferry",
  chain: "ethereum",
  /** Null for a transfer that has no price. */
  usd: 1 as number | null,
  status: "finalized" as Status,
  token: USDC as { address: string; symbol?: string; decimals?: number; priceKey?: string },
  isDeposit: true,
  amount: 1n,
  from: address(1),
  to: address(2),
  countsAs: 1,
  position: 1,
  txHash: hash(0),
  farChain: undefined as string | undefined,
  messageKey: undefined as string | undefined,
};

export type Sample = Partial<typeof USUAL> & { time: number };

/** Stores transfers, and their totals, with the store's own writers. */
export async function store(sql: Database, samples: Sample[]): Promise<void> {
  const transfers = samples.map((sample) => ({ ...USUAL, ...sample }));
  await ensureMonths(
    sql,
    transfers.map(({ time }) => time),
  );
  for (const group of groupBy(
    transfers,
    (each) => `${each.bridge} ${each.chain} ${each.token.address} ${each.status}`,
  ).values()) {
    const [{ bridge, chain, token, status }] = group;
    const { id } = await loadStream(sql, { bridge, chain });
    const [{ id: tokenId }] = await ensureTokens(sql, chain, [{ priceKey: `${chain}:${token.address}`, ...token }]);
    await saveDetails(sql, tokenId, token);
    const rows = group.map(({ usd, ...transfer }) => ({
      transfer: {
        ...transfer,
        token: token.address,
        blockHash: undefined,
        origin: status === "reorged" ? 1 : 0,
        ordinal: 0,
      },
      tokenId,
      value: usd === null ? undefined : BigInt(Math.round(usd * E8)),
    }));
    await sql.begin(async (sql) => {
      await copyRows(sql, encodeRows(id, rows, status === "finalized" ? Infinity : -1));
      await addToTotals(sql, id, deltasOf(rows));
      if (status !== "reorged") return;
      await sql`update bridges.transfer_rows set status = 'reorged' where origin = 1`;
      await recompute(
        sql,
        id,
        group.map(({ time }) => time),
      );
    });
  }
}
