import { parseUnits } from "ethers/utils";
import { z } from "zod";
import type { Payment } from "../../kit/families/stellar.js";
import type { Range } from "../../model/ranges.js";
import type { Mark } from "../../model/stream.js";
import { NATIVE } from "../../model/transfer.js";
import { walk } from "../cursor-walk.js";
import { checkHeld, checkNetwork, markAt, type Sightings } from "../final-source.js";
import { askFor, unlessMissing } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import { type Line, Pool } from "../rpc/pool.js";
import { anyRecord, count, instant } from "../shapes.js";
import type { Errand, Setup } from "../source.js";

const PUBLIC = "https://horizon.stellar.org";
const PAGE = 200;
/** A ledger takes about this long, and the foundation's server allows one request a second. */
const ROOT_MS = 5000;

const DIALECT: Dialect = {
  setting: "STELLAR_HORIZON",
  texts: [
    ["pruned", /before_history/],
    ["no-block", /errors\/not_found/],
    ["behind", /stale_history|still_ingesting/],
  ],
};

const root = z.object({
  network_passphrase: z.string(),
  history_elder_ledger: count,
  history_latest_ledger: count,
  history_latest_ledger_closed_at: instant,
});
const operation = z.looseObject({
  paging_token: z.string().regex(/^\d+$/),
  type: z.string(),
  created_at: instant,
  transaction_hash: z.string(),
  transaction_successful: z.boolean().optional(),
  transaction: z.object({ memo: z.string().optional() }).optional(),
  asset_balance_changes: z.array(anyRecord).nullish(),
});
const page = z.object({ _embedded: z.object({ records: z.array(operation) }) });

type Fields = Partial<Record<string, string>>;

function paymentOf(fields: Fields, prefix: string, memo: string | undefined): Payment {
  const [type, code, issuer] = ["type", "code", "issuer"].map((part) => fields[`${prefix}asset_${part}`]);
  const { from = issuer, to = issuer, [`${prefix}amount`]: amount } = fields;
  if (!type || !amount || !from || !to) throw new Error("the operation lacks its asset, its amount or a party");
  const token = type === "native" ? NATIVE : `${code ?? ""}:${issuer ?? ""}`;
  return { token, amount: parseUnits(amount, 7), from, to, memo };
}

/** What an operation paid. A contract's transfers show only among its balance changes. */
function paymentsIn(record: z.infer<typeof operation>, account: string): (() => Payment)[] {
  const { type, transaction, asset_balance_changes: changes } = record;
  const fields = record as unknown as Fields;
  const memo = transaction?.memo;
  if (type === "invoke_host_function") return (changes ?? []).map((each) => () => paymentOf(each as Fields, "", memo));
  if (type === "create_account") {
    const { funder: from, account: to, starting_balance: amount } = fields;
    return [() => paymentOf({ from, to, amount, asset_type: "native" }, "", memo)];
  }
  // A path payment changes asset on its way. A merge names no amount, and is quarantined.
  return [() => paymentOf(fields, type.startsWith("path_payment") && fields.from === account ? "source_" : "", memo)];
}

/** Horizon, which lists the payments of accounts. */
export class Horizon {
  readonly isThere: boolean;
  readonly #pool: Pool;
  #newest: { head: Mark; at: number } | undefined;

  constructor({ chain, settings, meter }: Setup) {
    const urls = settings.STELLAR_HORIZON ?? (settings.endpoints.STELLAR_RPC ? [] : [PUBLIC]);
    const vet = async (line: Line) => checkNetwork(chain, (await this.#root(line)).network_passphrase, line);
    this.isThere = urls.length > 0;
    this.#pool = new Pool(chain, urls, meter, vet, DIALECT);
  }

  async head(): Promise<Mark> {
    if (this.#newest && performance.now() - this.#newest.at < ROOT_MS) return this.#newest.head;
    const head = await this.#pool.run({ urgent: true }, async (line) => {
      const { history_latest_ledger: ledger, history_latest_ledger_closed_at: time } = await this.#root(line);
      this.#pool.sawHead(line.endpoint, ledger);
      return markAt(ledger, time);
    });
    this.#newest = { head, at: performance.now() };
    return head;
  }

  mark(ledger: number, errand: Errand): Promise<Mark> {
    return this.#pool.run(errand, async (line) => {
      const found = await this.#find(line, "ledgers", ledger, z.object({ closed_at: instant }));
      if (!found) throw line.endpoint.refusal("behind", `it does not have ledger ${ledger}`);
      return markAt(ledger, found.closed_at);
    });
  }

  async locate(hash: string): Promise<number | undefined> {
    return (await this.#pool.run({}, (line) => this.#find(line, "transactions", hash, z.object({ ledger: count }))))
      ?.ledger;
  }

  /** A cursor is an operation's id, whose upper 32 bits are its ledger. So any ledger can be started from. */
  async payments(account: string, range: Range, errand: Errand): Promise<Sightings> {
    const { to, items } = await walk(range, (cursor = String(BigInt(range.from) << 32n)) =>
      this.#pool.run(errand, async (line) => {
        // Horizon answers a cursor from before its history, or after it, as if nothing had happened there.
        const { history_elder_ledger: from, history_latest_ledger: to } = await this.#root(line);
        checkHeld(range, { from, to }, line);
        const query = { order: "asc", cursor, limit: PAGE, join: "transactions" };
        const { _embedded } = await askFor(
          line,
          { method: "payments", path: `/accounts/${account}/payments`, query },
          page,
        );
        const items = _embedded.records.map((record) => ({
          record,
          position: Number(BigInt(record.paging_token) >> 32n),
        }));
        return { items, next: items.at(-1)?.record.paging_token };
      }),
    );
    const sightings = items
      .filter(({ record }) => record.transaction_successful !== false)
      .flatMap(({ record, position }) =>
        paymentsIn(record, account).map((event) => {
          const { created_at: time, transaction_hash: txHash } = record;
          return { target: account, position, time, txHash, raw: { ...record, _links: undefined }, event };
        }),
      );
    return { to, sightings };
  }

  #root(line: Line) {
    return askFor(line, { method: "root", path: "/" }, root);
  }

  #find<T>(line: Line, method: string, id: string | number, shape: z.ZodType<T>): Promise<T | undefined> {
    return askFor(line, { method, path: `/${method}/${id}` }, shape).catch(unlessMissing);
  }
}
