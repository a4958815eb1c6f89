import type { Bridge } from "../kit/bridge.js";
import { type EventWatch, originOfEvents } from "../kit/watches.js";
import type { Chain } from "../model/chains.js";
import { unique } from "../model/collections.js";
import { type Range, spellRange } from "../model/ranges.js";
import type { Findings, Mark, Tip } from "../model/stream.js";
import { keep, noFindings, quarantine } from "./findings.js";
import type { Line } from "./rpc/pool.js";
import type { Errand, Reader, Source, TokenDetails } from "./source.js";
import { TipPoll } from "./tip-poll.js";

/** Something that happened at a watched target, as rules see it. */
export interface Sighting {
  target: string;
  position: number;
  time: number;
  txHash: string;
  /** What is kept of it if it is quarantined. */
  raw: unknown;
  /** It may throw, which quarantines the sighting. */
  event: () => unknown;
}

/** Every sighting from the start of a range up to `to`. Those of one target are in chain order. */
export interface Sightings {
  to: number;
  sightings: Sighting[];
}

/** The `event` of a sighting that is already known to be unreadable. */
export const failing = (error: unknown) => (): never => {
  throw error;
};

/** Where blocks have no rivals, the height is as good as a hash, and is the same on every kind of endpoint. */
export const markAt = (position: number, time: number): Mark => ({ position, hash: String(position), time });

/** Refuses an endpoint of another network, such as a testnet. */
export function checkNetwork({ key, network }: Chain, served: string, { endpoint }: Line): void {
  if (network === undefined || served === network) return;
  throw endpoint.refusal("key", `it serves the network "${served}", and ${key} is "${network}"`);
}

/** Refuses an endpoint that has only the positions in `held`, unless they include all of `range`. */
export function checkHeld(range: Range, held: Range, { endpoint }: Line): void {
  const words = `it has blocks ${spellRange(held)}, and not all of ${spellRange(range)}`;
  if (range.from < held.from) throw endpoint.refusal("pruned", words);
  if (range.to > held.to) throw endpoint.refusal("behind", words);
}

/** Of what could not be read far enough for any rule to claim it. The next reading has the last word on it. */
const NO_ORIGIN = 0;

async function map(sightings: readonly Sighting[], watches: readonly EventWatch[]): Promise<Findings> {
  const found = noFindings();
  const counts = new Map<string, number>();
  const placeOf = ({ position, time, txHash }: Sighting, origin: number) => {
    const ordinal = counts.get(`${origin} ${txHash}`) ?? 0;
    counts.set(`${origin} ${txHash}`, ordinal + 1);
    return { position, blockHash: undefined, time, txHash, origin, ordinal };
  };
  const apply = async (watch: EventWatch, event: never, sighting: Sighting) => {
    const place = placeOf(sighting, originOfEvents(watch));
    try {
      keep(found, await watch.map(event), watch.isDeposit, place);
    } catch (error) {
      quarantine(found, error, sighting.raw, place);
    }
  };
  const applyAll = (sighting: Sighting) => {
    try {
      const event = sighting.event() as never;
      const wanting = watches.filter((watch) => watch.target === sighting.target && watch.selects(event));
      return wanting.map((watch) => apply(watch, event, sighting));
    } catch (error) {
      quarantine(found, error, sighting.raw, placeOf(sighting, NO_ORIGIN));
      return [];
    }
  };
  await Promise.all(sightings.flatMap(applyAll));
  found.transfers.sort((a, b) => a.position - b.position || a.ordinal - b.ordinal);
  return found;
}

/** A chain whose blocks are final as soon as they can be read. */
export abstract class FinalSource implements Source {
  protected readonly tips = new TipPoll(async () => {
    const head = await this.head();
    return { head, finalized: head.position };
  });

  constructor(protected readonly chain: Chain) {}

  protected abstract head(): Promise<Mark>;
  /** It must fail where the endpoint cannot show that it has the blocks. */
  protected abstract find(target: string, range: Range, errand: Errand): Promise<Sightings>;
  abstract mark(position: number, errand: Errand): Promise<Mark | undefined>;
  abstract describe(token: string): Promise<TokenDetails>;
  abstract locate(txHash: string): Promise<number | undefined>;

  tip(previous?: Tip): Promise<Tip> {
    return this.tips.after(previous);
  }

  poll(): Promise<Tip> {
    return this.tips.poll();
  }

  open(bridge: Bridge): Promise<Reader> {
    const watches = bridge.watches.filter((watch) => watch.kind === "events").filter((w) => w.chain === this.chain.key);
    const targets = unique(watches.map(({ target }) => target));
    const read: Reader["read"] = async ({ from, to: asked }, errand) => {
      const parts = await Promise.all(targets.map((target) => this.find(target, { from, to: asked }, errand)));
      const to = Math.min(asked, ...parts.map((part) => part.to));
      const sightings = parts.flatMap((part) => part.sightings).filter(({ position }) => position <= to);
      const head = this.tips.latest?.head;
      const [findings, last] = await Promise.all([
        map(sightings, watches),
        head?.position === to ? head : this.mark(to, errand),
      ]);
      return { ...findings, range: { from, to }, last };
    };
    const origins = new Set(watches.map(originOfEvents));
    return Promise.resolve({ origins, neverForks: true, read, follow: () => () => undefined });
  }
}
