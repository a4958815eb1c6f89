import { z } from "zod";
import { groupBy, unique } from "../../model/collections.js";
import { DAY, HOUR, MINUTE, now } from "../../model/time.js";
import { joinedLegs, unpaidDeposits } from "../../store/reads/journeys.js";
import type { TransferRow } from "../../store/reads/transfers.js";
import type { Context } from "../context.js";
import { pageOf } from "../cursor.js";
import { END_OF_TIME, oneOf, placeOfTransfer, transferCursor, wholeNumber } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { route } from "../http/route.js";
import { idsOf, type Stream } from "../snapshot.js";
import { type Found, newestTransfers } from "../transfers.js";
import { chainKeys, chainList, limit, page, scopeOf, streamFilters, timeFilters, windowOf } from "./common.js";
import { STATUSES, transfer, transferOf } from "./transfers.js";

const MOST_IN_A_TRANSACTION = 500;

const overdueAfter = wholeNumber(MINUTE, 365 * DAY)
  .default(HOUR)
  .describe("The seconds that a payout may take.");

const journey = z.object({
  state: z
    .enum(["delivered", "refunded", "in-transit", "overdue", "unknown", "reorged"])
    .describe("`overdue` only if the far chain has been read for all the time allowed. Otherwise it is `unknown`."),
  bridge: z.string(),
  source: z.string().nullable(),
  destination: z.string().nullable(),
  deposit: transfer.nullable(),
  withdrawals: z.array(transfer).describe("Oldest first. A deposit can be paid out in parts."),
  seconds: z.int().nullable().describe("From the deposit to the first withdrawal."),
});

type Journey = z.infer<typeof journey>;

function journeyOf(state: Journey["state"], legs: readonly [Found, ...Found[]]): Journey {
  const deposit = legs.find(({ isDeposit }) => isDeposit);
  const withdrawals = legs.filter(({ isDeposit }) => !isDeposit);
  const [first] = withdrawals;
  return {
    state,
    bridge: legs[0].stream.bridge.name,
    source: deposit?.stream.chain ?? first?.farChain ?? null,
    destination: deposit?.farChain ?? first?.stream.chain ?? null,
    deposit: deposit ? transferOf(deposit) : null,
    withdrawals: withdrawals.map(transferOf),
    seconds: deposit && first ? Math.max(0, first.time - deposit.time) : null,
  };
}

const withStream = (streams: readonly Stream[], row: TransferRow): Found => ({
  ...row,
  stream: streams.find(({ id }) => id === row.streamId) as Stream,
});

const scopeOfUnpaid = (streams: readonly Stream[]) => ({
  streamIds: idsOf(streams),
  bridges: unique(streams.map(({ bridge }) => bridge.name)),
});

async function overdueIds({ sql }: Context, deposits: readonly Found[], allowance: number): Promise<Set<string>> {
  if (deposits.length === 0) return new Set();
  const times = deposits.map(({ time }) => time);
  const overdue = await unpaidDeposits(sql, {
    ...scopeOfUnpaid(deposits.map(({ stream }) => stream)),
    window: { from: Math.min(...times), to: Math.max(...times) + 1 },
    ...{ ids: deposits.map(({ id }) => id), allowance, isOverdue: true, limit: deposits.length },
  });
  return new Set(overdue.map(({ id }) => id));
}

/** The journeys that these rows belong to, each once. */
async function journeysOf(context: Context, streams: readonly Stream[], rows: readonly Found[], allowance: number) {
  const joined = await joinedLegs(
    context.sql,
    rows.filter(({ status }) => status !== "reorged"),
  );
  const journeys = groupBy(joined, ({ depositId }) => depositId);
  const journeyByRow = new Map(joined.map(({ id, depositId }) => [id, journeys.get(depositId)]));
  const unpaid = rows.filter(({ id, isDeposit, messageKey }) => isDeposit && messageKey && !journeyByRow.has(id));
  const overdue = await overdueIds(context, unpaid, allowance);

  function stateOf([leg, ...others]: readonly [Found, ...Found[]]): Journey["state"] {
    if (leg.status === "reorged") return "reorged";
    if (others.length > 0 && others.every(({ streamId }) => streamId === leg.streamId)) return "refunded";
    if (others.length > 0 || !leg.isDeposit) return "delivered";
    if (overdue.has(leg.id)) return "overdue";
    const isWatched = streams.some(({ bridge, chain }) => bridge === leg.stream.bridge && chain === leg.farChain);
    return leg.messageKey && isWatched && now() - leg.time < allowance ? "in-transit" : "unknown";
  }

  return unique(rows.map((row) => journeyByRow.get(row.id) ?? [row]))
    .map((legs) => legs.map((leg) => withStream(streams, leg)) as [Found, ...Found[]])
    .map((legs) => journeyOf(stateOf(legs), legs))
    .sort((a, b) => Number(a.state === "reorged") - Number(b.state === "reorged"));
}

export const journeyRoutes = [
  route({
    path: "/v1/journeys/:txHash",
    summary: "Where a transfer is, by the hash of either leg",
    description: `One journey for each transfer in the transaction, up to ${MOST_IN_A_TRANSACTION}. Reorged ones come last.`,
    input: z.strictObject({ txHash: z.string(), overdueAfter }),
    output: z.object({ data: z.array(journey) }),
    async answer({ txHash, overdueAfter }, context) {
      const { streams } = await context.snapshots.current();
      const filter = { streams, txHash, statuses: STATUSES, window: { from: 0, to: END_OF_TIME } };
      const rows = await newestTransfers(context.sql, filter, MOST_IN_A_TRANSACTION);
      if (rows.length > 0) return { data: await journeysOf(context, streams, rows.reverse(), overdueAfter) };
      throw new HttpError(
        404,
        "No transfer has this hash. /v1/streams shows what has been read, and what is withheld.",
      );
    },
  }),
  route({
    path: "/v1/overdue",
    summary: "Deposits that were not paid out in time, newest first",
    description:
      "Only deposits with a message key can be overdue. Where an adapter reads no refunds, a refunded one stays here.",
    input: z.strictObject({
      state: oneOf(["overdue", "unknown"])
        .default("overdue")
        .describe("`unknown` lists those whose far chain has not been read for that time."),
      overdueAfter,
      bridge: streamFilters.bridge,
      source: chainList("Chains of the deposits."),
      destination: chainList("Chains where they should have been paid out."),
      ...timeFilters("30 days ago, unless `to` is given"),
      limit: limit(100, 1000),
      cursor: transferCursor,
    }),
    output: page(journey),
    async answer({ state, overdueAfter, bridge, source, destination, from, to, limit, cursor }, context) {
      const { streams } = await scopeOf(context, { bridge, chain: source });
      const window = windowOf({ from: from ?? (to ? undefined : "30d"), to });
      const found = await unpaidDeposits(context.sql, {
        ...scopeOfUnpaid(streams),
        window: { from: window.from, to: state === "unknown" ? Math.min(window.to, now() - overdueAfter) : window.to },
        farChains: chainKeys(context, destination),
        ...{ allowance: overdueAfter, isOverdue: state === "overdue", before: cursor, limit: limit + 1 },
      });
      const { rows, next } = pageOf(found, limit, placeOfTransfer);
      return { data: rows.map((row) => journeyOf(state, [withStream(streams, row)])), nextCursor: next ?? null };
    },
  }),
];
