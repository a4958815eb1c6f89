import pLimit from "p-limit";
import { absences, oddities } from "../../ingest/review.js";
import { type Sample, type Trial, Trials, type TriedTransfer } from "../../ingest/trial.js";
import { InputError } from "../../model/fault.js";
import { spellPositions } from "../../model/stream.js";
import { counted, dollars, oneLine } from "../../model/text.js";
import { HOUR, isoOf, now } from "../../model/time.js";
import { checkPast } from "../../registry/backfills.js";
import { selectStreams } from "../../registry/selection.js";
import { optionFor } from "../arguments.js";
import { loadSetup } from "../context.js";
import { printJson, table } from "../output.js";

interface Options {
  chain?: string;
  blocks?: number;
  from?: number;
  to?: number;
  tx?: string;
  json?: boolean;
}

const CHAINS_AT_ONCE = 16;
const ROWS_SHOWN = 50;

function sampleOf({ blocks, from, to, tx }: Options): Sample {
  if ([blocks, from ?? to, tx].filter((given) => given !== undefined).length > 1) {
    throw new InputError("Give only one of --blocks, --tx, and --from with --to.");
  }
  if (tx !== undefined) {
    // People paste an explorer's link as often as the hash.
    const [, digits] = /(?:^|\/)(?:0x)?([\da-f]{64})(?:$|[/#?])/.exec(tx.trim().toLowerCase()) ?? [];
    if (digits) return { tx: `0x${digits}` };
    const [, base58] = /(?:^|\/)([1-9A-HJ-NP-Za-km-z]{40,88})(?:$|[/#?])/.exec(tx.trim()) ?? [];
    if (base58) return { tx: base58 };
    throw new InputError("--tx takes a transaction's hash: 0x and 64 hex digits, or base58 on Solana and Sui.");
  }
  if (blocks === 0) throw new InputError("--blocks must be at least 1.");
  if (blocks !== undefined) return { blocks };
  checkPast({ from, to }, optionFor);
  const end = to ?? now() + 1;
  return { from: from ?? end - HOUR, to: end };
}

function amountOf({ amount, decimals, symbol, token, usd }: TriedTransfer): string {
  const name = symbol ?? oneLine(token);
  if (amount === 0n && (usd || decimals === undefined)) return name;
  if (decimals === undefined) return `${amount} base units of ${name}`;
  return `${(Number(amount) / 10 ** decimals).toLocaleString("en-US", { maximumSignificantDigits: 8 })} ${name}`;
}

function tableOf(transfers: readonly TriedTransfer[]): string[] {
  if (transfers.length === 0) return [];
  const rows = transfers.slice(-ROWS_SHOWN).map((transfer) => {
    const { time, chain, isDeposit, usd, from, to, farChain, txHash } = transfer;
    const [kind, user] = isDeposit ? ["deposit", from] : ["withdrawal", to];
    const texts = [user, farChain, txHash].map((text) => text && oneLine(text));
    return [isoOf(time), chain, kind, amountOf(transfer), usd === undefined ? usd : dollars(usd), ...texts];
  });
  const hidden = transfers.length - rows.length;
  return [
    table(["TIME", "CHAIN", "KIND", "AMOUNT", "USD", "USER", "FAR CHAIN", "TRANSACTION"], rows),
    ...(hidden > 0 ? [`… and ${counted(hidden, "earlier transfer")}, which --json prints too.`] : []),
    "",
  ];
}

function summaryOf({ chain, unit, range, transfers, caveats, error }: Trial): string[] {
  const side = (noun: string, isDeposit: boolean) => {
    const own = transfers.filter((transfer) => transfer.isDeposit === isDeposit);
    return `${counted(own.length, noun)} (${dollars(own.reduce((sum, { usd = 0 }) => sum + usd, 0))})`;
  };
  const read = range && `${side("deposit", true)} and ${side("withdrawal", false)} in ${spellPositions(range, unit)}`;
  const lines = [read, ...caveats, error && `failed: ${error}`].filter((line) => line !== undefined);
  return lines.map((line) => `${chain}: ${line}`);
}

export default async function tryBridge(name: string, options: Options): Promise<number> {
  const sample = sampleOf(options);
  const { settings, registry } = await loadSetup();
  const bridge = registry.bridge(name);
  const chains = selectStreams(registry, [name], options.chain)
    .map(({ chain }) => registry.chain(chain))
    .filter(({ shutDown }) => options.chain !== undefined || !shutDown);
  if (chains.length === 0)
    throw new InputError(`All of ${bridge.name}'s chains have shut down. Name one with --chain.`);

  if (process.stderr.isTTY) console.error(`Reading ${bridge.name} on ${counted(chains.length, "chain")}…`);
  const runner = new Trials(settings);
  let trials = await pLimit(CHAINS_AT_ONCE).map(chains, (chain) => runner.run(bridge, chain, sample));
  const isTx = "tx" in sample;
  // Once the transaction is found, the other chains are of no interest.
  if (isTx && trials.some(({ range }) => range)) trials = trials.filter(({ range }) => range);
  if (trials.every(({ range, error }) => !range && !error)) {
    const lacking = isTx ? "that transaction" : "a block in that window";
    const where = chains.map(({ key }) => key).join(", ");
    throw new InputError(`None of these chains has ${lacking}: ${where}. Check it, or give --blocks.`);
  }

  const transfers = trials.flatMap((trial) => trial.transfers).sort((a, b) => a.time - b.time);
  const warnings = [...oddities(trials), ...(isTx ? [] : absences(bridge, trials))];
  if (isTx && transfers.length === 0 && trials.some(({ range }) => range)) {
    const hasFired = trials.some(({ fired }) => fired.size > 0);
    warnings.push(hasFired ? "Rules saw its events, but made no transfer." : "No rule matches any of its events.");
  }

  if (options.json) {
    const read = trials.map(({ chain, unit, range, quarantined, caveats, error }) => ({
      chain,
      unit,
      range,
      quarantined,
      caveats,
      error,
    }));
    printJson({ transfers, chains: read, warnings });
  } else {
    const verdict =
      warnings.length > 0 ? ["What looks wrong:", ...warnings.map((line) => `  ${line}`)] : ["Nothing looks wrong."];
    const hasRead = trials.some(({ range }) => range);
    console.log([...tableOf(transfers), ...trials.flatMap(summaryOf), ...(hasRead ? ["", ...verdict] : [])].join("\n"));
  }
  return trials.some(({ error }) => error) ? 1 : 0;
}
