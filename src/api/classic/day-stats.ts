import { z } from "zod";
import { DAY, dayOf, HOUR } from "../../model/time.js";
import { type Leader, topAddresses, topTokens } from "../../store/reads/leaders.js";
import { route } from "../http/route.js";
import { idsOf } from "../snapshot.js";
import { bridgeId, chainOrAll, observedOn, ofBridge, timestamp } from "./scope.js";

const LEADERS = 30;
const MOST_HOURS = 168;

const token = z.object({ amount: z.string(), usdValue: z.number(), symbol: z.string(), decimals: z.int() });
const tokens = z.record(z.string(), token).describe("The top 30, by price id.");
const addresses = z
  .record(z.string(), z.object({ usdValue: z.number(), txs: z.int() }))
  .describe("The top 30 senders of deposits or recipients of withdrawals, by `chain:address`.");

const keyed = <Row extends Leader, Value>(rows: Row[], isDeposit: boolean, valueOf: (row: Row) => Value) =>
  Object.fromEntries(rows.filter((row) => row.isDeposit === isDeposit).map((row) => [row.key, valueOf(row)]));

export const dayStatsRoute = route({
  path: "/bridgedaystats/:timestamp/:chain",
  summary: "A day's totals, with its largest tokens and addresses",
  description: "Only what was observed on the chain: nothing is mirrored.",
  cached: true,
  input: z.strictObject({
    timestamp: timestamp.describe("Any time in the day, in Unix seconds."),
    chain: chainOrAll,
    id: bridgeId.optional(),
    rollingHours: z
      .string()
      .regex(/^-?\d+$/, "must be a whole number of hours")
      .transform((hours) => Math.max(1, Math.min(MOST_HOURS, Number(hours))))
      .optional()
      .describe("Replaces the day with so many of the latest complete hours, clamped to 1–168."),
  }),
  output: z.object({
    date: z.int(),
    totalDepositedUSD: z.number(),
    totalWithdrawnUSD: z.number(),
    totalDepositTxs: z.int(),
    totalWithdrawalTxs: z.int(),
    totalTokensDeposited: tokens,
    totalTokensWithdrawn: tokens,
    totalAddressDeposited: addresses,
    totalAddressWithdrawn: addresses,
  }),
  async answer({ timestamp, chain, id, rollingHours }, { sql, snapshots, registry }) {
    const { streams, hour } = await snapshots.current();
    const date = dayOf(timestamp);
    const query = {
      streamIds: idsOf(observedOn(ofBridge(streams, registry, id), chain)),
      window: rollingHours ? { from: hour - rollingHours * HOUR, to: hour } : { from: date, to: date + DAY },
      count: LEADERS,
    };
    const [byToken, byAddress] = await Promise.all([
      topTokens(sql, rollingHours ? "hour" : "day", query),
      topAddresses(sql, query),
    ]);
    const [deposited, withdrawn] = [true, false].map((wanted) => byToken.find(({ isDeposit }) => isDeposit === wanted));
    const tokensOf = (isDeposit: boolean) =>
      keyed(byToken, isDeposit, ({ amount, usd, symbol, decimals }) => ({ amount, usdValue: usd, symbol, decimals }));
    const addressesOf = (isDeposit: boolean) =>
      keyed(byAddress, isDeposit, ({ usd, transfers }) => ({ usdValue: usd, txs: transfers }));
    return {
      date,
      totalDepositedUSD: deposited?.totalUsd ?? 0,
      totalWithdrawnUSD: withdrawn?.totalUsd ?? 0,
      totalDepositTxs: deposited?.totalTransfers ?? 0,
      totalWithdrawalTxs: withdrawn?.totalTransfers ?? 0,
      totalTokensDeposited: tokensOf(true),
      totalTokensWithdrawn: tokensOf(false),
      totalAddressDeposited: addressesOf(true),
      totalAddressWithdrawn: addressesOf(false),
    };
  },
});
