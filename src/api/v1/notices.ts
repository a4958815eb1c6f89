import { z } from "zod";
import { apiOn } from "../../kit/bridge.js";
import type { Chain } from "../../model/chains.js";
import { InputError } from "../../model/fault.js";
import type { Sighting } from "../../model/notice.js";
import { DAY, HOUR, isoOf } from "../../model/time.js";
import { atMost } from "../../runtime/async.js";
import { warnOnce } from "../../runtime/log.js";
import { explain } from "../../runtime/secrets.js";
import { followedStreams } from "../../store/control.js";
import {
  addNotice,
  claimCheck,
  findNotice,
  type Notice,
  type NoticeKey,
  pendingNotices,
  reviseNotice,
} from "../../store/notices.js";
import { isWithheld } from "../../store/reads/transfers.js";
import type { Context } from "../context.js";
import { hash32, text } from "../fields.js";
import { HttpError } from "../http/errors.js";
import { route } from "../http/route.js";
import { type Found, transfersOfTransaction } from "../transfers.js";
import { bridgeNames, chainKeys, isoTime, limit, streamFilters } from "./common.js";
import { transfer, transferOf } from "./transfers.js";

/** The most that nodes relay of a transaction without witnesses. */
const MOST_TX_BYTES = 100_000;
/** A poll waits this long for the chain, and then answers with what is known. */
const CHECK_MS = 2000;

const chain = text.describe("Its key, name or alias.");

const notice = z.object({
  chain: z.string(),
  txHash: z.string(),
  status: z
    .enum(["announced", "pending", "rejected", "expired", "withheld", "confirming", "finalized", "reorged"])
    .describe(
      "`announced`: not yet seen to involve a bridge. `withheld`: mined, and held back by an operator. The last three are those of its real transfers.",
    ),
  reason: z.string().nullable().describe("Why it was rejected."),
  announcedAt: isoTime.nullable(),
  expiresAt: isoTime.nullable().describe("Null once it has real transfers."),
  expected: z
    .array(
      transfer
        .pick({ direction: true, token: true, amount: true, from: true, to: true, farChain: true, messageKey: true })
        .partial()
        .extend({ bridge: z.string() }),
    )
    .describe("While it is pending, what it should move. That is no proof of payment."),
  transfers: z.array(transfer),
});

function statusOf(kept: Notice | undefined, rows: readonly Found[]): z.infer<typeof notice>["status"] {
  // A transaction that was mined again has rows of both kinds.
  const mined = (["confirming", "finalized", "reorged"] as const).find((each) =>
    rows.some((row) => row.status === each),
  );
  if (mined) return mined;
  if (kept?.rejection) return "rejected";
  if (kept?.isExpired) return "expired";
  return kept?.expected.length ? "pending" : "announced";
}

function noticeOf({ chain, txHash }: NoticeKey, kept: Notice | undefined, rows: Found[]): z.infer<typeof notice> {
  const status = statusOf(kept, rows);
  const unmined = rows.length === 0 ? kept : undefined;
  return {
    chain,
    txHash,
    status,
    reason: unmined?.rejection ?? null,
    announcedAt: kept ? isoOf(kept.announcedAt) : null,
    expiresAt: unmined ? isoOf(unmined.expiresAt) : null,
    expected: (kept && status === "pending" ? kept.expected : []).map(({ isDeposit, ...rest }) => ({
      ...rest,
      direction: isDeposit === undefined ? undefined : isDeposit ? "deposit" : "withdrawal",
    })),
    transfers: rows.map(transferOf),
  };
}

/** Holds a transaction against the followed bridges: no other would ever bring its real transfer. */
async function inspect({ sql, registry, sources }: Context, chain: string, announced: string): Promise<Sighting> {
  const names = (await followedStreams(sql)).flatMap((stream) => (stream.chain === chain ? stream.bridge : []));
  const bridges = registry.bridges.filter((bridge) => names.includes(bridge.name) && !apiOn(bridge, chain));
  const sighting = bridges.length > 0 && (await sources.of(chain).inspect?.(announced, bridges));
  if (!sighting)
    throw new HttpError(422, `No bridge is followed in the blocks of ${chain}. /v1/streams lists the streams.`);
  return sighting;
}

/** Undefined for a transaction that is neither announced nor stored. */
async function lookUp(context: Context, key: NoticeKey, { mayAskChain = false } = {}) {
  const { sql } = context;
  const rows = await transfersOfTransaction(context, key.chain, key.txHash);
  if (mayAskChain && rows.length === 0 && (await claimCheck(sql, key))) {
    const check = inspect(context, key.chain, key.txHash)
      .then((sighting) => reviseNotice(sql, key.chain, sighting))
      .catch((error: unknown) => warnOnce("notices", { error: explain(error) }, "A notice could not be checked"));
    await atMost(CHECK_MS, check);
  }
  const kept = await findNotice(sql, key);
  const shown = (kept ?? rows[0]) && noticeOf(key, kept, rows);
  if (!shown || rows.length > 0 || !(await isWithheld(sql, key.chain, key.txHash))) return shown;
  return { ...shown, status: "withheld" as const, reason: null, expiresAt: null, expected: [] };
}

function announcedIn({ key, family }: Chain, { txHash, rawTx }: { txHash?: string; rawTx?: string }): string {
  if (family !== "bitcoin" && family !== "evm") throw new InputError("Only Bitcoin and EVM chains take notices.");
  const [wanted, other, name] = family === "evm" ? [txHash, rawTx, "txHash"] : [rawTx, txHash, "rawTx"];
  if (wanted === undefined || other !== undefined) throw new InputError(`On ${key}, give ${name} alone.`);
  return wanted;
}

export const noticeRoutes = [
  route({
    method: "post",
    path: "/v1/notices",
    summary: "Announce a transaction before it is mined",
    description: "It is not broadcast. One that is certain to make no transfer is refused with 422.",
    status: 202,
    bodyBytes: 2 * MOST_TX_BYTES + 1024,
    verbatim: ["rawTx"],
    quota: ({ NOTICE_RATE }) => ({ requests: NOTICE_RATE, per: "hour" }),
    input: z.strictObject({
      chain,
      txHash: hash32.optional().describe("For an EVM chain."),
      rawTx: text
        .max(2 * MOST_TX_BYTES, `must have at most ${MOST_TX_BYTES} bytes`)
        .optional()
        .describe("For Bitcoin: the signed transaction, as hex."),
    }),
    output: notice,
    async answer(input, context) {
      const { NOTICE_LIMIT: most, NOTICE_TTL_SECONDS } = context.settings;
      if (most === 0) throw new HttpError(403, "Notices are off here: NOTICE_LIMIT is 0.");
      const where = context.registry.chain(input.chain);
      const announced = announcedIn(where, input);
      const known = input.txHash && (await lookUp(context, { chain: where.key, txHash: input.txHash }));
      if (known && !["expired", "rejected"].includes(known.status)) return known;

      const sighting = await inspect(context, where.key, announced);
      if (sighting.rejection) throw new HttpError(422, `${sighting.txHash} is not taken. ${sighting.rejection}`);
      const seconds = NOTICE_TTL_SECONDS ?? (where.family === "evm" ? HOUR : DAY);
      const key = { chain: where.key, txHash: sighting.txHash };
      const added =
        (await addNotice(context.sql, where.key, sighting, { seconds, most })) && (await lookUp(context, key));
      if (added) return added;
      const message = `${most} notices are pending on ${where.key}, which is the limit. The transfer shows once it is mined.`;
      throw new HttpError(429, message, { "retry-after": "60" });
    },
  }),
  route({
    path: "/v1/notices/:chain/:txHash",
    summary: "Where a transaction stands",
    description: "It also answers for a transaction that was never announced, once that has a transfer.",
    input: z.strictObject({ chain, txHash: hash32 }),
    output: notice,
    async answer({ chain, txHash }, context) {
      const found = await lookUp(context, { chain: context.registry.chain(chain).key, txHash }, { mayAskChain: true });
      if (found) return found;
      throw new HttpError(404, "That transaction has no transfer and no notice. POST /v1/notices announces it.");
    },
  }),
  route({
    path: "/v1/notices",
    summary: "Pending transactions, newest first",
    input: z.strictObject({
      ...streamFilters,
      address: z.string().optional().describe("The sender or the recipient, in any case."),
      limit: limit(100, 1000),
    }),
    output: z.object({ data: z.array(notice) }),
    async answer({ bridge, chain, address, limit }, context) {
      const filter = { bridges: bridgeNames(context, bridge), chains: chainKeys(context, chain), address };
      const pending = await pendingNotices(context.sql, filter, limit);
      return { data: pending.map((kept) => noticeOf(kept, kept, [])) };
    },
  }),
];
