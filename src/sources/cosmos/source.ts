import { createHash } from "node:crypto";
import { z } from "zod";
import { type CosmosEvent, wordOfAddress } from "../../kit/families/cosmwasm.js";
import { PORT } from "../../kit/families/ibc.js";
import { type Range, sizeOf } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import { checkNetwork, FinalSource, markAt, type Sighting, type Sightings } from "../final-source.js";
import { askFor, checked, unlessMissing } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import { type Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { count, instant } from "../shapes.js";
import type { Errand, Setup, TokenDetails } from "../source.js";
import { describeContract, leadsAt } from "./contracts.js";
import { eventsOf, type Lead, rawEvents } from "./events.js";
import { leadsIn } from "./packets.js";

/** Every block costs a call, and a busy one's results run to megabytes. */
const MOST_BLOCKS = 100;
/** A node stores a block before it runs it, so this near the head, missing results are only late. */
const FRESH_BLOCKS = 100;

const DIALECT: Dialect = {
  texts: [
    ["pruned", /lowest height is|could not find results for height|not persisting/],
    ["behind", /must be less than or equal to the current blockchain height/],
    ["no-block", /tx \(\w+\) not found|indexing is disabled/],
  ],
  mostBatch: 10,
};

const status = z.object({
  node_info: z.object({ network: z.string() }),
  sync_info: z.object({ latest_block_height: count, latest_block_time: instant }),
});
const results = z.object({
  height: count,
  txs_results: z.array(z.object({ code: count.default(0), events: rawEvents })).nullable(),
  begin_block_events: rawEvents,
  end_block_events: rawEvents,
  finalize_block_events: rawEvents,
});
const header = z.object({ height: count, time: instant });
const block = z.object({
  block_id: z.object({ hash: z.string() }),
  block: z.object({ header, data: z.object({ txs: z.array(z.string()).nullish() }) }),
});
const commit = z.object({ signed_header: z.object({ header }) });

const atHeight = (method: string, height: number) => ({ method, params: { height: String(height) } });
const askStatus = (line: Line) => askFor(line, { method: "status", params: {} }, status);

/** `tx` is undefined for what the chain's own modules do at the start or the end of a block. */
type BlockLead = Lead & { tx: number | undefined };

/** The target is IBC's port, or a contract. */
function leadsOfBlock(reply: z.infer<typeof results>, target: string): BlockLead[] {
  const among = (events: CosmosEvent[]): Lead[] => (target === PORT ? leadsIn(events) : leadsAt(target, events));
  const leads = (events: z.infer<typeof rawEvents>, tx?: number) =>
    among(eventsOf(events)).map((lead) => ({ ...lead, tx }));
  return [
    ...leads(reply.begin_block_events),
    ...(reply.txs_results ?? []).flatMap(({ code, events }, tx) => (code === 0 ? leads(events, tx) : [])),
    ...leads(reply.end_block_events),
    ...leads(reply.finalize_block_events),
  ];
}

/** A CometBFT chain. It walks block results, as `tx_search` needs an index and misses a block's own events. */
export class CosmosSource extends FinalSource {
  readonly #pool: Pool;

  constructor({ chain, endpoints, meter }: Setup) {
    super(chain);
    const vet = async (line: Line) => checkNetwork(chain, (await askStatus(line)).node_info.network, line);
    this.#pool = new Pool(chain, endpoints, meter, vet, DIALECT);
  }

  protected head(): Promise<Mark> {
    return this.#pool.run({ urgent: true }, async (line) => {
      const { latest_block_height: height, latest_block_time: time } = (await askStatus(line)).sync_info;
      this.#pool.sawHead(line.endpoint, height);
      return markAt(height, time);
    });
  }

  /** There is no block 0. */
  async mark(height: number, errand: Errand): Promise<Mark | undefined> {
    if (height === 0) return undefined;
    const { signed_header } = await this.#pool.run(errand, (line) => askFor(line, atHeight("commit", height), commit));
    return markAt(height, signed_header.header.time);
  }

  protected async find(target: string, range: Range, errand: Errand): Promise<Sightings> {
    const { head } = this.tips.latest ?? (await this.tip());
    const to = Math.min(range.to, range.from + MOST_BLOCKS - 1);
    const heights = Array.from({ length: sizeOf({ ...range, to }) }, (_, i) => range.from + i).filter(Boolean);
    const calls = heights.map((height) => atHeight("block_results", height));
    const blocks = await this.#pool.callAll(calls, errand, (outcome, { line, place }) => {
      const height = heights[place] ?? 0;
      const reply = checked(outcome, results, line);
      if (!(reply instanceof Refusal)) {
        if (reply.height === height) return { height, leads: leadsOfBlock(reply, target) };
        return line.endpoint.refusal("unknown", `it answered for block ${reply.height}, not ${height}`);
      }
      const isLate = height > head.position - FRESH_BLOCKS && reply.message.includes("could not find results");
      return isLate ? new Refusal("behind", reply.message) : reply;
    });

    const busy = blocks.filter(({ leads }) => leads.length > 0);
    const bodies = await this.#pool.callAll(
      busy.map(({ height }) => atHeight("block", height)),
      errand,
      (outcome, { line }) => checked(outcome, block, line),
    );
    const sightings = bodies.flatMap(({ block_id, block: { header, data } }, i) =>
      (busy[i]?.leads ?? []).map(({ tx, event, read }): Sighting => {
        const bytes = Buffer.from(data.txs?.[tx ?? -1] ?? "", "base64");
        const txHash =
          bytes.length > 0 ? createHash("sha256").update(bytes).digest("hex").toUpperCase() : block_id.hash;
        return { target, position: header.height, time: header.time, txHash, raw: event, event: () => read(bytes) };
      }),
    );
    return { to, sightings };
  }

  async locate(txHash: string): Promise<number | undefined> {
    if (!txHash.startsWith("0x")) return undefined;
    const params = { hash: Buffer.from(txHash.slice(2), "hex").toString("base64"), prove: false };
    const ask = (line: Line) =>
      askFor(line, { method: "tx", params }, z.object({ height: count })).catch(unlessMissing);
    return (await this.#pool.run({}, ask))?.height;
  }

  /** Only a contract is asked. A bank's own metadata is often missing or wrong. */
  async describe(token: string): Promise<TokenDetails> {
    return wordOfAddress(token) ? this.#pool.run({ urgent: true }, (line) => describeContract(token, line)) : {};
  }
}
