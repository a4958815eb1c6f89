// Without jest's `expect`, so that benchmarks can use it too.
import assert from "node:assert/strict";
import type { TrueTransfer } from "../../src/local/generated/chain.js";
import { groupBy } from "../../src/model/collections.js";
import { dayOf, hourOf, isoOf } from "../../src/model/time.js";
import type { Database } from "../../src/store/database.js";

/** `key` must match exactly, and `usd` to within the store's rounding. */
interface Fact {
  key: string;
  usd: number;
}

export function expectSame(what: string, stored: Fact[], truth: Fact[]): void {
  const unmatched = groupBy(stored, ({ key }) => key);
  const missing = truth.filter(({ key, usd }) => {
    const candidates = unmatched.get(key) ?? [];
    const match = candidates.findIndex((fact) => Math.abs(fact.usd - usd) <= 1e-5 + usd * 1e-12);
    return match < 0 || !candidates.splice(match, 1);
  });
  const sample = (facts: Fact[]) => ({
    count: facts.length,
    first: facts.slice(0, 5).map((f) => `${f.key} $${f.usd}`),
  });
  const differences = { missing: sample(missing), unexpected: sample([...unmatched.values()].flat()) };
  const isSame = differences.missing.count + differences.unexpected.count === 0;
  assert(isSame, `${what} differ from the truth: ${JSON.stringify(differences, null, 2)}`);
}

const rowFact = ({ bridge, chain, block, time, txHash, isDeposit, token, amount, account, usd, status }) => ({
  key: [bridge, chain, block, isoOf(time), txHash, isDeposit, token, amount, account, status, usd == null].join(" "),
  usd: usd ?? 0,
});

async function expectTotals(sql: Database, table: string, periodOf: (time: number) => number, truth: TrueTransfer[]) {
  const keyOf = ({ bridge, chain, time, token, isDeposit }) =>
    [bridge, chain, isoOf(periodOf(time)), token, isDeposit].join(" ");
  const stored = await sql`
    select s.bridge, s.chain, extract(epoch from v.period)::int as time, t.address as token, v.is_deposit,
      v.transfers, v.unpriced, v.amount, v.usd::float8
    from bridges.${sql(table)} v
    join bridges.streams s on s.id = v.stream_id
    join bridges.tokens t on t.id = v.token_id
    where (v.transfers, v.unpriced, v.amount, v.usd) <> (0, 0, 0, 0)`;
  expectSame(
    table,
    stored.map((row) => ({ key: [keyOf(row), row.transfers, row.unpriced, row.amount].join(" "), usd: row.usd })),
    [...groupBy(truth, keyOf)].map(([key, transfers]) => {
      const unpriced = transfers.filter(({ usd }) => usd === undefined).length;
      const amount = transfers.reduce((sum, { amount }) => sum + amount, 0n);
      const usd = transfers.reduce((sum, { usd = 0 }) => sum + usd, 0);
      return { key: [key, transfers.length, unpriced, amount].join(" "), usd };
    }),
  );
}

/** The database holds these transfers and no others, reorged ones aside, and its totals are their sums. */
export async function expectTruth(
  sql: Database,
  truth: TrueTransfer[],
  finalized: number | Record<string, number>,
): Promise<void> {
  const rows = await sql`
    select bridge, chain, block_number as block, extract(epoch from ts)::int as time, tx_hash, is_deposit, token, amount,
      case when is_deposit then tx_from else tx_to end as account, usd_value::float8 as usd, status
    from bridges.transfers where status <> 'reorged' order by block_number`;
  const statusOf = ({ chain, block }) =>
    block <= (typeof finalized === "number" ? finalized : finalized[chain]) ? "finalized" : "confirming";
  expectSame(
    "transfers",
    rows.map(rowFact),
    truth.map((transfer) => rowFact({ ...transfer, status: statusOf(transfer) })),
  );
  await expectTotals(sql, "hourly_volumes", hourOf, truth);
  await expectTotals(sql, "daily_volumes", dayOf, truth);
  assert.deepEqual([...(await sql`select bridge, block_number, error from bridges.quarantined`)], []);
}
