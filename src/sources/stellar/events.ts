import { Address, scValToNative, xdr } from "@stellar/stellar-base";
import { z } from "zod";
import type { ContractEvent, StellarEvent } from "../../kit/families/stellar.js";
import { ensure, groupBy } from "../../model/collections.js";
import type { Range } from "../../model/ranges.js";
import { walk } from "../cursor-walk.js";
import { checkHeld, type Sightings } from "../final-source.js";
import { askFor } from "../rpc/checked.js";
import type { Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { count, instant } from "../shapes.js";
import type { Errand } from "../source.js";

const PAGE = 1000;
/** The cursor that ends a ledger, below its 32 bits. */
const LAST_OPERATION = 0xffff_ffffn;

const listed = z.object({
  ledger: count,
  ledgerClosedAt: instant,
  contractId: z.string(),
  id: z.string(),
  txHash: z.string(),
  topic: z.array(z.string()).nullable(),
  value: z.string(),
  inSuccessfulContractCall: z.boolean().optional(),
});
const page = z.object({ events: z.array(listed), cursor: z.string().regex(/^\d+-\d+$/), latestLedger: count });

/** A start that is too old and one that is too new get the same error, so its numbers decide. */
export async function askLedgers<T>(
  line: Line,
  call: { method: string; params: Record<string, unknown> },
  ledger: number,
  shape: z.ZodType<T>,
): Promise<T> {
  try {
    return await askFor(line, call, shape);
  } catch (error) {
    const [, from, to] =
      (error instanceof Refusal && /(?:range|oldest ledger): (\d+)\D+(\d+)/.exec(error.message)) || [];
    if (from) checkHeld({ from: ledger, to: ledger }, { from: Number(from), to: Number(to) }, line);
    throw error;
  }
}

function eventOf(contract: string, topics: xdr.ScVal[], value: xdr.ScVal): ContractEvent {
  const plain = topics.map((topic): unknown => scValToNative(topic));
  return { contract, name: plain[0], topics: plain, value: scValToNative(value) };
}

/** The events of a transaction's operations, from its result meta. Fees are not among them. */
export function eventsInMeta(base64: string): ContractEvent[] {
  const meta = xdr.TransactionMeta.fromXDR(base64, "base64");
  const events =
    meta.switch() === 4
      ? meta
          .v4()
          .operations()
          .flatMap((operation) => operation.events())
      : (meta.v3().sorobanMeta()?.events() ?? []);
  return events.map((event) => {
    const body = event.body().v0();
    return eventOf(Address.contract(event.contractId() as unknown as Buffer).toString(), body.topics(), body.data());
  });
}

const fetchEvents = (pool: Pool, hash: string, errand: Errand) =>
  pool.run(errand, async (line) => {
    const call = { method: "getTransaction", params: { hash } };
    const { resultMetaXdr } = await askFor(line, call, z.object({ resultMetaXdr: z.string().optional() }));
    if (!resultMetaXdr) throw line.endpoint.refusal("behind", `it does not have transaction ${hash}`);
    return resultMetaXdr;
  });

const scVal = (base64: string) => xdr.ScVal.fromXDR(base64, "base64");

/** A contract's events. One call scans 10,000 ledgers at most, so only the cursor says when the range is done. */
export async function findEvents(pool: Pool, contract: string, range: Range, errand: Errand): Promise<Sightings> {
  const filters = [{ type: "contract", contractIds: [contract] }];
  const { to, items } = await walk(range, (cursor) =>
    pool.run(errand, async (line) => {
      const bounds = cursor ? {} : { startLedger: range.from, endLedger: range.to + 1 };
      const params = { ...bounds, filters, pagination: { cursor, limit: PAGE } };
      const start = cursor ? Number(BigInt(cursor.replace(/-.*/, "")) >> 32n) : range.from;
      const reply = await askLedgers(line, { method: "getEvents", params }, start, page);
      if (reply.latestLedger < range.to) throw line.endpoint.refusal("behind", `it does not have ledger ${range.to}`);
      const isDone = BigInt(reply.cursor.replace(/-.*/, "")) >= (BigInt(range.to) << 32n) + LAST_OPERATION;
      const items = reply.events.map((event) => ({ ...event, position: event.ledger }));
      return { items, next: isDone ? undefined : reply.cursor };
    }),
  );

  const transactions = new Map<string, Promise<ContractEvent[]>>();
  // A fee event belongs to no operation, and a failed call moves nothing.
  const byTransaction = groupBy(
    items.filter((item) => item.inSuccessfulContractCall !== false),
    ({ txHash }) => txHash,
  );
  const sightings = [...byTransaction].flatMap(([txHash, own]) =>
    own.map(({ position, ledgerClosedAt: time, id, topic, value }, i) => {
      const transaction = async () => {
        const all = await ensure(transactions, txHash, () => fetchEvents(pool, txHash, errand).then(eventsInMeta));
        const self = all.filter((event) => event.contract === contract)[i];
        if (!self) throw new Error("the transaction does not have this event");
        return { before: all.slice(0, all.indexOf(self)), after: all.slice(all.indexOf(self) + 1) };
      };
      const event = (): StellarEvent => ({ ...eventOf(contract, (topic ?? []).map(scVal), scVal(value)), transaction });
      return { target: contract, position, time, txHash, raw: { contract, id, topic, value }, event };
    }),
  );
  return { to, sightings };
}
