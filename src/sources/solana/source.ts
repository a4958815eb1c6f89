import { z } from "zod";
import type { Range } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import {
  checkHeld,
  checkNetwork,
  failing,
  FinalSource,
  markAt,
  type Sighting,
  type Sightings,
} from "../final-source.js";
import { accepted, askFor, checked } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import { type Line, Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import { count } from "../shapes.js";
import type { Errand, Setup, TokenDetails } from "../source.js";
import { FINALIZED, listSignatures } from "./signatures.js";
import { type RawTransaction, rawTransaction, Transaction } from "./transaction.js";

const ENOUGH_TRANSACTIONS = 500;
const MINT_DECIMALS_AT = 44;

const DIALECT: Dialect = {
  texts: [],
  codes: {
    [-32001]: "pruned",
    [-32011]: "pruned",
    [-32004]: "behind",
    [-32005]: "behind",
    [-32014]: "behind",
    [-32016]: "behind",
    [-32020]: "behind",
    [-32007]: "no-block",
    [-32009]: "no-block",
  },
  mostBatch: 20,
  // Lamports pass 2^53.
  prepare: (text) => text.replace(/"p(?:re|ost)Balances":\s*\[[\d\s,]*\]/g, (list) => list.replace(/\d{16,}/g, '"$&"')),
};

const account = z.object({ value: z.object({ data: z.tuple([z.string(), z.literal("base64")]) }).nullable() });

const transactionCall = (signature: string) => ({
  method: "getTransaction",
  params: [signature, { ...FINALIZED, encoding: "json", maxSupportedTransactionVersion: 1 }],
});

/** Solana, or a chain that runs its node. Positions are slots, and only finalized ones are read. */
export class SolanaSource extends FinalSource {
  readonly #pool: Pool;

  constructor({ chain, endpoints, meter }: Setup) {
    super(chain);
    const vet = async (line: Line) =>
      checkNetwork(chain, await askFor(line, { method: "getGenesisHash", params: [] }, z.string()), line);
    this.#pool = new Pool(chain, endpoints, meter, vet, DIALECT);
  }

  protected head(): Promise<Mark> {
    return this.#pool.run({ urgent: true }, async (line) => {
      const slot = await askFor(line, { method: "getSlot", params: [FINALIZED] }, count);
      this.#pool.sawHead(line.endpoint, slot);
      return markAt(slot, await askFor(line, { method: "getBlockTime", params: [slot] }, count));
    });
  }

  /** Undefined for a skipped slot. */
  mark(slot: number, errand: Errand): Promise<Mark | undefined> {
    return this.#pool.run(errand, async (line) => {
      const [time] = await line.send([{ method: "getBlockTime", params: [slot] }]);
      const isMissing = time === null || (time instanceof Refusal && time.reason === "no-block");
      if (!isMissing) return markAt(slot, accepted(checked(time, count, line)));
      // A slot from before the node's history gets the same answer.
      const from = await askFor(line, { method: "getFirstAvailableBlock", params: [] }, count);
      checkHeld({ from: slot, to: slot }, { from, to: Math.max(from, slot) }, line);
      return undefined;
    });
  }

  protected async find(target: string, range: Range, errand: Errand): Promise<Sightings> {
    const { head } = this.tips.latest ?? (await this.tip());
    const all = await listSignatures(this.#pool, target, { range, head: head.position }, errand);
    const to = all[ENOUGH_TRANSACTIONS]?.slot ?? range.to;
    const signatures = all.filter(({ slot }) => slot <= to).map(({ signature }) => signature);
    const fetched = await this.#pool.callAll(signatures.map(transactionCall), errand, (outcome, { line, place }) =>
      outcome === null
        ? line.endpoint.refusal("behind", `it does not have transaction ${signatures[place] ?? ""}`)
        : checked(outcome, rawTransaction, line),
    );
    const sightings = fetched.map((raw, i) => this.#sightingsIn(raw, target, signatures[i] ?? "", errand));
    return { to, sightings: (await Promise.all(sightings)).flat() };
  }

  async #sightingsIn(raw: RawTransaction, target: string, txHash: string, errand: Errand): Promise<Sighting[]> {
    if (raw.meta.err) return [];
    const timeCall = { method: "getBlockTime", params: [raw.slot] };
    const time = raw.blockTime ?? (await this.#pool.run(errand, (line) => askFor(line, timeCall, count)));
    const place = { target, position: raw.slot, time, txHash };
    try {
      const { instructions } = new Transaction(raw, (address) => this.#dataOf(address, raw.slot, errand));
      return instructions.map((step) => {
        const { program, accounts, encoded: data } = step;
        return { ...place, raw: { program, accounts, data }, event: () => step };
      });
    } catch (error) {
      return [{ ...place, raw: raw.transaction, event: failing(error) }];
    }
  }

  async #dataOf(address: string, minContextSlot: number, errand: Errand): Promise<Buffer | undefined> {
    const call = { method: "getAccountInfo", params: [address, { ...FINALIZED, encoding: "base64", minContextSlot }] };
    const { value } = await this.#pool.run(errand, (line) => askFor(line, call, account));
    return value ? Buffer.from(value.data[0], "base64") : undefined;
  }

  async locate(signature: string): Promise<number | undefined> {
    if (!/^[1-9A-HJ-NP-Za-km-z]{80,88}$/.test(signature)) return undefined;
    const shape = z.object({ slot: count }).nullable();
    return (await this.#pool.run({}, (line) => askFor(line, transactionCall(signature), shape)))?.slot;
  }

  /** A mint holds no symbol. */
  async describe(mint: string): Promise<TokenDetails> {
    if (mint.startsWith("0x")) return {};
    return { decimals: (await this.#dataOf(mint, 0, { urgent: true }))?.[MINT_DECIMALS_AT] };
  }
}
