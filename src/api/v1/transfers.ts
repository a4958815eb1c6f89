import { Readable } from "node:stream";
import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { IMPORTED_SUM } from "../../model/imports.js";
import { blockOf } from "../../model/stream.js";
import { isoOf } from "../../model/time.js";
import { isUsdOnly, spellUsd } from "../../model/value.js";
import type { Context } from "../context.js";
import { pageOf } from "../cursor.js";
import { dollars, listOf, oneOf, placeOfTransfer, transferCursor } from "../fields.js";
import { Content, Reply, route } from "../http/route.js";
import { type Filter, type Found, newestTransfers } from "../transfers.js";
import { e8Of } from "../usd.js";
import { decimal, filters, isoTime, limit, page, scopeOf, timeFilters, windowOf } from "./common.js";
import { csvLine } from "./csv.js";

export const STATUSES = ["pending", "confirming", "finalized", "reorged"] as const;
const DIRECTIONS = ["deposit", "withdrawal"] as const;
const ROWS_PER_READ = 2000;

const dollarsE8 = dollars.transform(e8Of).optional();

const transferFilters = z.strictObject({
  ...filters,
  address: z.string().optional().describe("The sender or the recipient, in any case."),
  txHash: z.string().optional(),
  direction: oneOf(DIRECTIONS).optional(),
  status: listOf(oneOf(STATUSES, "Withheld transfers are in no list, and /v1/streams has their ranges"))
    .optional()
    .describe(
      "By default `confirming` and `finalized`, as in every total. Pending ones are under `/v1/notices`, and withheld ones in no list.",
    ),
  minUsd: dollarsE8.describe("Inclusive. Leaves out unpriced transfers, as does `maxUsd`."),
  maxUsd: dollarsE8,
  ...timeFilters("there is no bound"),
});

export const transfer = z.object({
  id: z.string(),
  time: isoTime,
  bridge: z.string(),
  chain: z.string(),
  block: z.int().nullable().describe("Null for a transfer from a protocol's API, and for some imported ones."),
  txHash: z.string(),
  status: z.enum(STATUSES),
  direction: z.enum(DIRECTIONS),
  from: z.string().nullable(),
  to: z.string().nullable(),
  token: z.string(),
  symbol: z.string().nullable(),
  decimals: z.int().nullable(),
  amount: z.string().describe("In base units."),
  usd: decimal.nullable(),
  farChain: z.string().nullable().describe("The chain at the other end."),
  messageKey: z.string().nullable().describe("The same on both legs of a transfer."),
  countsAs: z.int().describe("How many transfers it stands for."),
  isUsdOnly: z.boolean().describe("Its source gave a value and no amount, so `amount` is 0."),
  isImported: z.boolean().describe("It was copied from a bridges-server, and its range has not been read."),
  isHourlySum: z.boolean().describe("It is an imported total of one hour, which `minUsd` leaves out."),
});

export const transferOf = (row: Found): z.infer<typeof transfer> => ({
  id: row.id,
  time: isoOf(row.time),
  bridge: row.stream.bridge.name,
  chain: row.stream.chain,
  block: blockOf(row.position, row.stream.unit),
  txHash: row.txHash,
  status: row.status,
  direction: row.isDeposit ? "deposit" : "withdrawal",
  from: row.txFrom,
  to: row.txTo,
  token: row.token,
  symbol: row.symbol,
  decimals: row.decimals,
  amount: row.amount,
  usd: row.usdE8 && spellUsd(row.usdE8),
  farChain: row.farChain,
  messageKey: row.messageKey,
  countsAs: row.countsAs,
  isUsdOnly: isUsdOnly(row),
  isImported: row.ordinal < 0,
  isHourlySum: row.ordinal === IMPORTED_SUM,
});

async function filterOf(context: Context, input: z.infer<typeof transferFilters>): Promise<Filter> {
  const { address, txHash, direction, status, minUsd, maxUsd } = input;
  if (status?.every((each) => each === "pending")) {
    throw new InputError("A pending transfer has no block or id yet. /v1/notices lists them.");
  }
  if (minUsd !== undefined && maxUsd !== undefined && minUsd > maxUsd) {
    throw new InputError("minUsd is above maxUsd. Swap them.");
  }
  const window = windowOf(input);
  const isDeposit = direction && direction === "deposit";
  const scope = await scopeOf(context, input);
  return { ...scope, window, address, txHash, isDeposit, statuses: status, minE8: minUsd, maxE8: maxUsd };
}

/** Page by page, so that a slow reader holds no connection and little memory. */
async function* csvOf(first: Found[], after: (last: Found) => Promise<Found[]>) {
  const columns = transfer.keyof().options;
  yield csvLine(columns);
  for (let rows = first; rows.length > 0;) {
    const last = rows[ROWS_PER_READ - 1];
    const lines = rows.map(transferOf).map((fields) => csvLine(columns.map((column) => fields[column])));
    yield lines.join("");
    rows = last ? await after(last) : [];
  }
}

export const transferRoutes = [
  route({
    path: "/v1/transfers",
    summary: "Transfers, newest first",
    input: transferFilters.extend({ limit: limit(100, 1000), cursor: transferCursor }),
    output: page(transfer),
    async answer({ limit, cursor, ...input }, context) {
      const filter = { ...(await filterOf(context, input)), before: cursor };
      const { rows, next } = pageOf(await newestTransfers(context.sql, filter, limit + 1), limit, placeOfTransfer);
      return { data: rows.map(transferOf), nextCursor: next ?? null };
    },
  }),
  route({
    path: "/v1/transfers.csv",
    summary: "All transfers that match, as CSV",
    description: "The columns are the fields of `/v1/transfers`. If the export fails midway, the connection breaks.",
    mediaType: "text/csv",
    input: transferFilters,
    output: z.string(),
    async answer(input, context) {
      const filter = await filterOf(context, input);
      const read = (before?: Found) => newestTransfers(context.sql, { ...filter, before }, ROWS_PER_READ);
      const lines = Readable.from(csvOf(await read(), read), { objectMode: false });
      const headers = { "content-disposition": 'attachment; filename="transfers.csv"' };
      return new Reply(new Content("text/csv; charset=utf-8", lines), { headers });
    },
  }),
];
