import { asReadBy, type Bridge, unitOf } from "../kit/bridge.js";
import type { Chain } from "../model/chains.js";
import { ensure } from "../model/collections.js";
import type { Range } from "../model/ranges.js";
import { type Findings, spellPosition, type Unit } from "../model/stream.js";
import { hourOf, type Window } from "../model/time.js";
import type { Place, Quarantined, Transfer } from "../model/transfer.js";
import { E8 } from "../model/value.js";
import { Coins } from "../prices/coins.js";
import { describeToken, priceKeyOf, priceOf, quoteHour } from "../prices/valuation.js";
import { explain } from "../runtime/secrets.js";
import type { Settings } from "../runtime/settings.js";
import { blindSpotOf } from "../sources/evm/explorer.js";
import { blockOfTransaction } from "../sources/evm/locate.js";
import { positionAt } from "../sources/search.js";
import type { Reader, Source, TokenDetails } from "../sources/source.js";
import { Sources } from "../sources/sources.js";
import { readInSteps } from "./steps.js";

/** The newest blocks, a window of time, or one transaction. */
export type Sample = { blocks: number } | Window | { tx: string };

export interface TriedTransfer extends Omit<Transfer, "usd">, TokenDetails {
  chain: string;
  /** Unlike a stored value, it has no upper limit. */
  usd: number | undefined;
}

/** What an adapter made of one chain. */
export interface Trial {
  chain: string;
  unit: Unit;
  /** The blocks that were read, if any. */
  range?: Range;
  transfers: TriedTransfer[];
  quarantined: Quarantined[];
  /** The origins of all the events that were seen, transfers or not. */
  fired: Set<number>;
  /** It had no explorer, so transfers of the coin were not looked for. */
  isBlind: boolean;
  /** What it did not or could not look at. */
  caveats: string[];
  /** Why it stopped. What was read before that stands. */
  error?: string;
}

/** All is held in memory, and a person has to read it. */
const MOST_EVENTS = 20_000;

/** Reads and prices as ingest does, and stores nothing. */
export class Trials {
  readonly #sources: Sources;
  readonly #coins: Coins;

  constructor(private readonly settings: Settings) {
    this.#sources = new Sources(settings);
    this.#coins = new Coins(settings.COINS_API);
  }

  async run(bridge: Bridge, chain: Chain, sample: Sample): Promise<Trial> {
    const caveats = [blindSpotOf(bridge, chain, this.settings) ?? []].flat();
    const trial: Trial = {
      chain: chain.key,
      unit: unitOf(bridge, chain.key),
      transfers: [],
      quarantined: [],
      fired: new Set(),
      isBlind: caveats.length > 0,
      caveats,
    };
    try {
      const source = this.#sources.feeding(bridge, chain.key);
      const reader = await source.open(bridge, chain.key);
      const range = await this.#rangeOf(sample, asReadBy(bridge, chain), reader.source ?? source);
      const wanted = ({ txHash }: Place) =>
        !("tx" in sample) || [txHash, txHash.toLowerCase(), `0x${txHash.toLowerCase()}`].includes(sample.tx);
      if (range) await read(reader, range, wanted, trial);
    } catch (error) {
      trial.error = explain(error);
    }
    await this.#price(trial);
    return trial;
  }

  async #rangeOf(sample: Sample, chain: Chain, source: Source): Promise<Range | undefined> {
    if (source.unit === "second" && !("from" in sample))
      throw new Error("it is read from the protocol's API, which takes no blocks or hashes. Give --from and --to.");
    if ("tx" in sample) {
      if (chain.family === "evm" && !sample.tx.startsWith("0x")) return undefined;
      const block = await (chain.family === "evm"
        ? blockOfTransaction(chain, this.#sources.endpointsOf(chain), sample.tx)
        : source.locate?.(sample.tx));
      return block === undefined ? undefined : { from: block, to: block };
    }
    const { head } = await source.tip();
    if ("blocks" in sample) return { from: Math.max(0, head.position - sample.blocks + 1), to: head.position };
    const [from, end] = await Promise.all([positionAt(source, sample.from, head), positionAt(source, sample.to, head)]);
    return { from, to: end - 1 };
  }

  async #price({ chain, transfers, caveats }: Trial): Promise<void> {
    const described = new Map<string, Promise<TokenDetails>>();
    const price = async (transfer: TriedTransfer) => {
      const { token, time, amount } = transfer;
      const details = await ensure(described, token, () => describeToken(chain, token, this.#sources, this.#coins));
      Object.assign(transfer, details);
      if (transfer.usd !== undefined) return;
      const { perUnit } = priceOf(await quoteHour(this.#coins, priceKeyOf(chain, token), hourOf(time)), details);
      transfer.usd = perUnit === undefined ? undefined : (Number(amount) * perUnit) / E8;
    };
    const failed = (await Promise.allSettled(transfers.map(price))).find(({ status }) => status === "rejected");
    if (failed?.status === "rejected") caveats.push(`some prices are missing because ${explain(failed.reason)}`);
  }
}

async function read(reader: Reader, whole: Range, wanted: (place: Place) => boolean, trial: Trial): Promise<void> {
  const keep = ({ transfers, quarantined, passed }: Findings) => {
    for (const found of transfers.filter(wanted))
      trial.transfers.push({
        ...found,
        chain: trial.chain,
        usd: found.usd === undefined ? undefined : Number(found.usd) / E8,
      });
    for (const event of quarantined.filter(wanted)) trial.quarantined.push({ ...event, error: explain(event.error) });
    for (const { origin } of [...transfers, ...quarantined, ...passed].filter(wanted)) trial.fired.add(origin);
  };
  for await (const reading of readInSteps(reader, whole, {})) {
    const { to } = reading.range;
    keep(reading);
    trial.range = { from: whole.from, to };
    if (to < whole.to && trial.transfers.length + trial.quarantined.length >= MOST_EVENTS) {
      trial.caveats.push(
        `it stopped before ${spellPosition(to + 1, trial.unit)}, as ${MOST_EVENTS} events are the most that it holds`,
      );
      return;
    }
  }
}
