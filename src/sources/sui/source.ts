import { base58 } from "@scure/base";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type MoveCall, type SuiEvent } from "../../kit/families/sui.js";
import { groupBy } from "../../model/collections.js";
import type { Range } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import { NATIVE } from "../../model/transfer.js";
import { walk } from "../cursor-walk.js";
import { checkHeld, checkNetwork, FinalSource, markAt, type Sighting, type Sightings } from "../final-source.js";
import { askFor } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import type { Endpoint } from "../rpc/endpoint.js";
import { type Line, Pool } from "../rpc/pool.js";
import { count, instant } from "../shapes.js";
import type { Errand, Setup, TokenDetails } from "../source.js";
import { BALANCE_FIELDS, paymentsIn, withBalances } from "./balances.js";
import { callsIn, transactionJson } from "./calls.js";

/** An error comes with status 200, often beside part of the data. */
const DIALECT: Dialect = {
  texts: [["pruned", /outside (the )?(available|consistent) range|pruned/]],
  errorIn: (body) => (body as { errors?: unknown[] } | null)?.errors?.[0],
};

/** Each index has its own bounds, which may trail the chain's. */
const heldOf = (field: string, filter: string) =>
  `serviceConfig { availableRange(type: "Query", field: "${field}", filters: ["${filter}"]) {
    first { sequenceNumber } last { sequenceNumber timestamp } } }`;
const HELD = heldOf("events", "type");

const QUERIES = {
  service: `{ chainIdentifier serviceConfig { maxPageSize(type: "Query", field: "events") } }`,
  head: `{ ${HELD} }`,
  checkpoint: `($at: UInt53) { checkpoint(sequenceNumber: $at) { timestamp } ${HELD} }`,
  events: `($first: Int, $after: String, $filter: EventFilter) {
    events(first: $first, after: $after, filter: $filter) {
      pageInfo { hasNextPage endCursor }
      nodes {
        timestamp sender { address } contents { type { repr } json }
        transaction { digest effects { checkpoint { sequenceNumber } } }
      }
    } ${HELD} }`,
  balances: `($first: Int, $after: String, $filter: TransactionFilter) {
    transactions(first: $first, after: $after, filter: $filter) {
      pageInfo { hasNextPage endCursor } nodes { ${BALANCE_FIELDS} }
    } ${heldOf("transactions", "affectedAddress")} }`,
  calls: `($digest: String!) { transaction(digest: $digest) { transactionJson } }`,
  locate: `($digest: String!) { transaction(digest: $digest) { effects { checkpoint { sequenceNumber } } } }`,
  coin: `($type: String!) { coinMetadata(coinType: $type) { symbol decimals } }`,
};

const numbered = z.object({ sequenceNumber: count });
const effects = z.object({ checkpoint: numbered });
const held = z.object({
  serviceConfig: z.object({
    availableRange: z.object({ first: numbered, last: numbered.extend({ timestamp: instant }) }),
  }),
});
const node = z.object({
  timestamp: instant,
  sender: z.object({ address: z.string() }).nullable(),
  contents: z.object({ type: z.object({ repr: z.string() }), json: z.unknown() }),
  transaction: z.object({ digest: z.string(), effects }),
});
const pageInfo = z.union([
  z.object({ hasNextPage: z.literal(true), endCursor: z.string() }),
  z.object({ hasNextPage: z.literal(false) }),
]);
const page = held.extend({ events: z.object({ pageInfo, nodes: z.array(node) }) });
const balances = held.extend({ transactions: z.object({ pageInfo, nodes: z.array(withBalances) }) });
const service = z.object({ chainIdentifier: z.string(), serviceConfig: z.object({ maxPageSize: count }) });
const coin = z.object({
  coinMetadata: z.object({ symbol: z.string().nullish(), decimals: count.nullish() }).nullable(),
});

async function query<T>(line: Line, method: keyof typeof QUERIES, variables: object, shape: z.ZodType<T>): Promise<T> {
  const json = { query: `query ${method} ${QUERIES[method]}`, variables };
  return (await askFor(line, { method, path: "", json }, z.object({ data: shape }))).data;
}

function checkRange(range: Range, { serviceConfig }: z.infer<typeof held>, line: Line): void {
  const { first, last } = serviceConfig.availableRange;
  checkHeld(range, { from: first.sequenceNumber, to: last.sequenceNumber }, line);
}

const boundsOf = ({ from, to }: Range) => ({ afterCheckpoint: from > 0 ? from - 1 : null, beforeCheckpoint: to + 1 });

const nextOf = (info: z.infer<typeof pageInfo>) => (info.hasNextPage ? info.endCursor : undefined);

/** The first four bytes of the genesis digest. Servers give those in hex, or the whole in base58. */
const networkOf = (identifier: string) =>
  /^[1-9A-HJ-NP-Za-km-z]{40,44}$/.test(identifier)
    ? Buffer.from(base58.decode(identifier)).toString("hex", 0, 4)
    : identifier;

/** Sui, by GraphQL. Positions are checkpoints. */
export class SuiSource extends FinalSource {
  readonly #pool: Pool;
  readonly #pageSizes = new Map<Endpoint, number>();
  readonly #coins = new LRUCache<string, TokenDetails>({
    max: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: async (type) => {
      const { coinMetadata } = await this.#pool.run({ urgent: true }, (line) => query(line, "coin", { type }, coin));
      return { symbol: coinMetadata?.symbol ?? undefined, decimals: coinMetadata?.decimals ?? undefined };
    },
  });

  constructor({ chain, endpoints, meter }: Setup) {
    super(chain);
    const vet = async (line: Line) => {
      const { chainIdentifier, serviceConfig } = await query(line, "service", {}, service);
      checkNetwork(chain, networkOf(chainIdentifier), line);
      this.#pageSizes.set(line.endpoint, serviceConfig.maxPageSize);
    };
    this.#pool = new Pool(chain, endpoints, meter, vet, DIALECT);
  }

  protected head(): Promise<Mark> {
    return this.#pool.run({ urgent: true }, async (line) => {
      const { last } = (await query(line, "head", {}, held)).serviceConfig.availableRange;
      this.#pool.sawHead(line.endpoint, last.sequenceNumber);
      return markAt(last.sequenceNumber, last.timestamp);
    });
  }

  mark(at: number, errand: Errand): Promise<Mark> {
    const shape = held.extend({ checkpoint: z.object({ timestamp: instant }).nullable() });
    return this.#pool.run(errand, async (line) => {
      const reply = await query(line, "checkpoint", { at }, shape);
      if (reply.checkpoint) return markAt(at, reply.checkpoint.timestamp);
      checkRange({ from: at, to: at }, reply, line);
      throw line.endpoint.refusal("unknown", `it does not have checkpoint ${at}`);
    });
  }

  protected find(target: string, range: Range, errand: Errand): Promise<Sightings> {
    return target.includes("::") ? this.#events(target, range, errand) : this.#payments(target, range, errand);
  }

  async #payments(address: string, range: Range, errand: Errand): Promise<Sightings> {
    const filter = { affectedAddress: address, ...boundsOf(range) };
    const { to, items } = await walk(range, (after) =>
      this.#pool.run(errand, async (line) => {
        const first = this.#pageSizes.get(line.endpoint);
        const reply = await query(line, "balances", { first, after, filter }, balances);
        checkRange(range, reply, line);
        const { nodes, pageInfo } = reply.transactions;
        const items = nodes.map((tx) => ({ tx, position: tx.effects.checkpoint.sequenceNumber }));
        return { items, next: nextOf(pageInfo) };
      }),
    );
    const sightings = items.flatMap(({ tx, position }) =>
      paymentsIn(tx, address).map((paid): Sighting => {
        const { timestamp: time, balanceChangesJson: raw } = tx.effects;
        return { target: address, position, time, txHash: tx.digest, raw, event: () => paid };
      }),
    );
    return { to, sightings };
  }

  /** By the events' type: the filter `module` would go by the package that the user called. */
  async #events(type: string, range: Range, errand: Errand): Promise<Sightings> {
    const filter = { type, ...boundsOf(range) };
    const { to, items } = await walk(range, (after) =>
      this.#pool.run(errand, async (line) => {
        const reply = await query(line, "events", { first: this.#pageSizes.get(line.endpoint), after, filter }, page);
        checkRange(range, reply, line);
        const { nodes, pageInfo } = reply.events;
        const items = nodes.map((each) => ({ ...each, position: each.transaction.effects.checkpoint.sequenceNumber }));
        return { items, next: nextOf(pageInfo) };
      }),
    );
    const decimalsOf = async (token: string) => (await this.describe(token)).decimals;
    const sightings = [...groupBy(items, ({ transaction }) => transaction.digest)].flatMap(([txHash, own]) => {
      let fetching: Promise<MoveCall[]> | undefined;
      const calls = () => (fetching ??= this.#callsOf(txHash, errand));
      const siblings: SuiEvent[] = [];
      return own.map(({ position, timestamp: time, sender, contents }): Sighting => {
        const name = contents.type.repr.split(/::|</)[2] ?? "";
        const event = { name, json: contents.json, sender: sender?.address, siblings, calls, decimalsOf };
        siblings.push(event);
        return { target: type, position, time, txHash, raw: contents, event: () => event };
      });
    });
    return { to, sightings };
  }

  async #callsOf(digest: string, errand: Errand): Promise<MoveCall[]> {
    const shape = z.object({ transaction: z.object({ transactionJson }) });
    const { transaction } = await this.#pool.run(errand, (line) => query(line, "calls", { digest }, shape));
    return callsIn(transaction.transactionJson);
  }

  async locate(digest: string): Promise<number | undefined> {
    if (!/^[1-9A-HJ-NP-Za-km-z]{40,44}$/.test(digest)) return undefined;
    const shape = z.object({ transaction: z.object({ effects }).nullable() });
    const { transaction } = await this.#pool.run({}, (line) => query(line, "locate", { digest }, shape));
    return transaction?.effects.checkpoint.sequenceNumber;
  }

  async describe(token: string): Promise<TokenDetails> {
    if (token === NATIVE) return { symbol: "SUI", decimals: 9 };
    return token.includes("::") ? this.#coins.forceFetch(token) : {};
  }
}
