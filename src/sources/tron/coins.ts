import { z } from "zod";
import { tron } from "../../kit/families/tron.js";
import type { Transaction } from "../../kit/rules.js";
import type { TransactionWatch } from "../../kit/watches.js";
import { type Range, sizeOf, spellRange } from "../../model/ranges.js";
import type { Findings, Mark } from "../../model/stream.js";
import { changed } from "../evm/blocks.js";
import { originOfCoins } from "../evm/explorer.js";
import { checkHeld, checkNetwork } from "../final-source.js";
import { keepPayment, noFindings, quarantine } from "../findings.js";
import { askFor } from "../rpc/checked.js";
import type { Dialect } from "../rpc/dialect.js";
import { type Line, Pool } from "../rpc/pool.js";
import { count } from "../shapes.js";
import type { Errand, Setup } from "../source.js";

/** A node sends up to 100 at once, but each may run to a megabyte. */
export const MOST_BLOCKS = 20;

export const HTTP_SETTING = "TRON_HTTP_RPC";

const sun = z.string().regex(/^\d+$/).transform(BigInt).optional();
const party = z.string().optional();
const contract = z.object({
  type: z.string(),
  parameter: z.object({ value: z.record(z.string(), z.unknown()) }),
});
const payment = z.object({
  owner_address: z.string(),
  ...{ to_address: party, amount: sun },
  ...{ contract_address: party, call_value: sun, data: z.string().optional() },
});
const listed = z.object({
  txID: z.string(),
  ret: z.array(z.object({ contractRet: z.string().optional() })).default([]),
  raw_data: z.object({ data: z.string().optional(), contract: z.array(contract) }),
});
const block = z.object({
  blockID: z.string(),
  // Protobuf leaves out zeros, as of block 0.
  block_header: z.object({
    raw_data: z.object({ number: count.default(0), timestamp: count.default(0), parentHash: z.string() }),
  }),
  transactions: z.array(listed).default([]),
});
const blocks = z.object({ block: z.array(block) });

/** A node without history says so in plain text, with status 200. Amounts may be too large for a double. */
const prepare = (text: string) =>
  /^"?this API is closed/.test(text)
    ? JSON.stringify({ Error: text })
    : text.replace(/("(?:amount|call_value)":\s*)(\d+)/g, '$1"$2"');

async function blocksIn(range: Range, line: Line) {
  const query = { startNum: range.from, endNum: range.to + 1 };
  const call = { method: "getblockbylimitnext", path: "/wallet/getblockbylimitnext", query };
  const found = (await askFor(line, call, blocks)).block;
  const held = found.map(numberOf);
  checkHeld(range, { from: held[0] ?? range.from, to: held.at(-1) ?? -1 }, line);
  if (held.length !== sizeOf(range) || held.some((number, i) => number !== range.from + i))
    throw line.endpoint.refusal("unknown", `it sent other blocks than ${spellRange(range)}`);
  return found;
}

const numberOf = ({ block_header }: z.infer<typeof block>) => block_header.raw_data.number;

/** The TRX that a transaction pays, by a transfer or with a call. A transfer's `input` is its memo. */
function paymentIn({ ret, raw_data: { contract, data: memo } }: z.infer<typeof listed>): Transaction | undefined {
  const [{ type, parameter } = {}] = contract;
  if (type !== "TransferContract" && type !== "TriggerSmartContract") return undefined;
  // Early blocks state no result for a transfer, which cannot fail once it is in one.
  if ((ret[0]?.contractRet ?? "SUCCESS") !== "SUCCESS") return undefined;
  const given = payment.parse(parameter?.value);
  const [to, value] = [given.to_address ?? given.contract_address, given.amount ?? given.call_value];
  if (!to || !value) return undefined;
  return { from: tron(given.owner_address), to: tron(to), value, input: `0x${given.data ?? memo ?? ""}` };
}

/** Reads whole blocks from a node's HTTP API. JSON-RPC gives a TRC-10 token's amount as if it were TRX, and no memo. */
export class TrxReader {
  readonly #pool: Pool;

  constructor({ chain, meter }: Setup, urls: readonly string[], headers: Dialect["headers"]) {
    // The chain id is the end of block 0's hash.
    const vet = async (line: Line) => {
      const [genesis] = await blocksIn({ from: 0, to: 0 }, line);
      const served = Number(`0x${genesis?.blockID.slice(-8)}`);
      checkNetwork({ ...chain, network: String(chain.chainId) }, String(served), line);
    };
    this.#pool = new Pool(chain, urls, meter, vet, {
      headers,
      setting: HTTP_SETTING,
      texts: [["pruned", /lite fullnode/]],
      errorIn: (body) => (body as { Error?: unknown } | null)?.Error,
      prepare,
    });
  }

  /** `last` is the range's last block as the logs were read from it. */
  async read(watches: readonly TransactionWatch[], range: Range, last: Mark | undefined, errand: Errand) {
    const all = await this.#pool.run(errand, (line) => blocksIn(range, line));
    const expected = [...all.slice(1).map(({ block_header }) => `0x${block_header.raw_data.parentHash}`), last?.hash];
    const stray = all.find(({ blockID }, i) => expected[i] && expected[i] !== `0x${blockID}`);
    if (stray) throw changed(numberOf(stray));
    const found = noFindings();
    for (const each of all) for (const watch of watches) mapBlock(each, watch, found);
    return found;
  }
}

function mapBlock(
  { blockID, block_header, transactions }: z.infer<typeof block>,
  watch: TransactionWatch,
  found: Findings,
) {
  const { number: position, timestamp } = block_header.raw_data;
  const inBlock = { position, blockHash: `0x${blockID}`, time: Math.floor(timestamp / 1000) };
  const own = `41${watch.address.slice(2)}`;
  for (const raw of transactions) {
    if (!Object.values(raw.raw_data.contract[0]?.parameter.value ?? {}).includes(own)) continue;
    const place = { ...inBlock, txHash: `0x${raw.txID}`, origin: originOfCoins(watch), ordinal: 0 };
    try {
      const tx = paymentIn(raw);
      if (tx) keepPayment(found, watch, tx, place);
    } catch (error) {
      quarantine(found, error, raw, place);
    }
  }
}
