import { Account, Contract, scValToNative, StrKey, TransactionBuilder, xdr } from "@stellar/stellar-base";
import { z } from "zod";
import type { Range } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import { checkNetwork, FinalSource, markAt, type Sightings } from "../final-source.js";
import { askFor } from "../rpc/checked.js";
import { type Line, Pool } from "../rpc/pool.js";
import { count } from "../shapes.js";
import type { Errand, Setup, TokenDetails } from "../source.js";
import { askLedgers, findEvents } from "./events.js";
import { Horizon } from "./horizon.js";

const NOBODY = StrKey.encodeEd25519PublicKey(Buffer.alloc(32));
const CLASSIC_DECIMALS = 7;

const newest = z.object({ latestLedger: count, latestLedgerCloseTime: count });
const ledgers = z.object({ ledgers: z.tuple([z.object({ ledgerCloseTime: count })]) });
const simulation = z.object({ results: z.array(z.object({ xdr: z.string() })).optional() });

/** Contracts are read from Stellar RPC, and accounts from Horizon. Either will do for heads and times. */
export class StellarSource extends FinalSource {
  readonly #rpc: Pool;
  readonly #horizon: Horizon;
  readonly #hasRpc: boolean;

  constructor(setup: Setup) {
    const { chain, settings, meter } = setup;
    super(chain);
    const vet = async (line: Line) => {
      const { passphrase } = await askFor(
        line,
        { method: "getNetwork", params: {} },
        z.object({ passphrase: z.string() }),
      );
      checkNetwork(chain, passphrase, line);
    };
    // With either setting, no public endpoint is contacted.
    const endpoints = settings.STELLAR_HORIZON ? (settings.endpoints[meter.setting ?? ""] ?? []) : setup.endpoints;
    this.#rpc = new Pool(chain, endpoints, meter, vet, { texts: [], mostBatch: 1 });
    this.#hasRpc = endpoints.length > 0;
    this.#horizon = new Horizon(setup);
  }

  protected async head(): Promise<Mark> {
    if (!this.#hasRpc) return this.#horizon.head();
    return this.#rpc.run({ urgent: true }, async (line) => {
      // `getLatestLedger` would send the whole ledger along with its time.
      const health = await askFor(line, { method: "getHealth", params: {} }, z.object({ latestLedger: count }));
      const known = this.tips.latest?.head;
      this.#rpc.sawHead(line.endpoint, health.latestLedger);
      if (known?.position === health.latestLedger) return known;
      const params = { startLedger: health.latestLedger, filters: [{ type: "system" }], pagination: { limit: 1 } };
      const reply = await askLedgers(line, { method: "getEvents", params }, health.latestLedger, newest);
      return markAt(reply.latestLedger, reply.latestLedgerCloseTime);
    });
  }

  /** Horizon's ledgers are small, and go back further. */
  async mark(ledger: number, errand: Errand): Promise<Mark> {
    if (this.#horizon.isThere) return this.#horizon.mark(ledger, errand);
    const call = { method: "getLedgers", params: { startLedger: ledger, pagination: { limit: 1 } } };
    const reply = await this.#rpc.run(errand, (line) => askLedgers(line, call, ledger, ledgers));
    return markAt(ledger, reply.ledgers[0].ledgerCloseTime);
  }

  protected find(target: string, range: Range, errand: Errand): Promise<Sightings> {
    return target.startsWith("C")
      ? findEvents(this.#rpc, target, range, errand)
      : this.#horizon.payments(target, range, errand);
  }

  async locate(txHash: string): Promise<number | undefined> {
    const [, hash] = /^0x([\da-f]{64})$/.exec(txHash) ?? [];
    if (!hash) return undefined;
    if (this.#horizon.isThere) return this.#horizon.locate(hash);
    const call = { method: "getTransaction", params: { hash } };
    const { ledger } = await this.#rpc.run({}, (line) => askFor(line, call, z.object({ ledger: count.optional() })));
    return ledger || undefined;
  }

  async describe(token: string): Promise<TokenDetails> {
    if (token.includes(":")) return { symbol: token.split(":")[0], decimals: CLASSIC_DECIMALS };
    if (!StrKey.isValidContract(token)) return {};
    const [symbol, decimals] = await Promise.all([this.#call(token, "symbol"), this.#call(token, "decimals")]);
    return {
      symbol: typeof symbol === "string" ? symbol : undefined,
      decimals: typeof decimals === "number" ? decimals : undefined,
    };
  }

  /** Undefined if the call fails. */
  async #call(contract: string, name: string): Promise<unknown> {
    const transaction = new TransactionBuilder(new Account(NOBODY, "0"), {
      fee: "100",
      networkPassphrase: this.chain.network,
    })
      .addOperation(new Contract(contract).call(name))
      .setTimeout(0)
      .build()
      .toXDR();
    const call = { method: "simulateTransaction", params: { transaction } };
    const [result] = (await this.#rpc.run({ urgent: true }, (line) => askFor(line, call, simulation))).results ?? [];
    return result && scValToNative(xdr.ScVal.fromXDR(result.xdr, "base64"));
  }
}
