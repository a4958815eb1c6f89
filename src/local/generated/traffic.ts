import { LRUCache } from "lru-cache";
import { DAY, HOUR, hourOf } from "../../model/time.js";
import { priceOf } from "./assets.js";
import { GENERATED_BRIDGES, type Journey, type Leg } from "./bridges.js";
import { NETWORK_KEYS, type NetworkKey } from "./networks.js";
import { digest, keyOf, Random, wander } from "./random.js";

const USERS = 4000;
const LARGEST_USD = 20_000_000;
/** The share of deposits that are never paid out. */
const STUCK = 0.004;

/** A transaction's hash ends in its time, masked by its start, so that it can be found without an index. */
const mask = (hash: string, value: number) => (parseInt(hash.slice(2, 10), 16) ^ value) >>> 0;
export const timeOfTx = (txHash: string): number => mask(txHash, parseInt(txHash.slice(-8), 16));

function txHashOf(journey: Journey, isDeposit: boolean, time: number): string {
  const start = `0x${digest(journey.id, String(isDeposit)).slice(0, 56)}`;
  return start + mask(start, time).toString(16).padStart(8, "0");
}

/** What happens on all chains, hour by hour. It depends on the seed alone, and so is the same whenever it is asked. */
export class Traffic {
  readonly #users: string[];
  readonly #hours = new LRUCache<number, Leg[]>({
    maxSize: 150_000,
    sizeCalculation: (legs) => legs.length + 1,
    memoMethod: (hour) => this.#generate(hour),
  });

  constructor(
    readonly seed: number,
    private readonly journeysPerDay: number,
  ) {
    this.#users = Array.from({ length: USERS }, (_, user) => `0x${digest(seed, "user", user).slice(0, 40)}`);
  }

  /** A chain's legs from one time to another, both included, in order. */
  legs(chain: NetworkKey, from: number, to: number): Leg[] {
    const legs: Leg[] = [];
    // A journey that began in the hour before may end in this one.
    for (let hour = hourOf(from) - HOUR; hour <= to; hour += HOUR) {
      for (const leg of this.#hours.memo(hour)) {
        if (leg.chain === chain && leg.time >= from && leg.time <= to) legs.push(leg);
      }
    }
    return legs.sort((a, b) => a.time - b.time);
  }

  /** Busiest at 15:00 UTC, quieter at weekends, with good weeks and bad. */
  #bustle(hour: number): number {
    const daily = 1 + 0.45 * Math.cos((2 * Math.PI * (hour - 15 * HOUR)) / DAY);
    const weekly = new Date(hour * 1000).getUTCDay() % 6 === 0 ? 0.72 : 1.1;
    return daily * weekly * (1 + 0.3 * wander(keyOf(this.seed, "mood"), hour / (3 * DAY)));
  }

  #generate(hour: number): Leg[] {
    const random = new Random(this.seed, "hour", hour);
    const count = Math.floor((this.journeysPerDay / 24) * this.#bustle(hour) + random.fraction());
    return Array.from({ length: count }, (_, index) => {
      const journey = this.#journey(random, digest(this.seed, hour, index), hour + random.between(0, HOUR - 1));
      return this.#legsOf(journey, random);
    }).flat();
  }

  #journey(random: Random, id: string, time: number): Journey {
    const bridge = random.weighted(GENERATED_BRIDGES);
    const asset = random.weighted(bridge.assets);
    const chains = NETWORK_KEYS.filter((chain) => bridge.contracts[chain] && asset.addresses[chain]);
    const source = random.pick(chains);
    const destination = chains.length > 1 ? random.pick(chains.filter((chain) => chain !== source)) : source;
    // A few users make most of the transfers.
    const user = () => this.#users[Math.floor(USERS * random.fraction() ** 3)] ?? "";
    const sender = user();
    const recipient = random.chance(0.85) ? sender : user();
    const usd = Math.min(bridge.medianUsd * Math.exp(1.9 * random.normal()), LARGEST_USD);
    const units = (usd / priceOf(asset, time)) * 10 ** asset.decimals;
    const [sent, received] = [BigInt(Math.ceil(units)), BigInt(Math.ceil(units * (1 - bridge.fee)))];
    return { id: `0x${id}`, bridge, asset, source, destination, sender, recipient, sent, received, time };
  }

  #legsOf(journey: Journey, random: Random): Leg[] {
    const { bridge, asset, source, destination } = journey;
    const copies = random.chance(0.02) ? random.between(2, 3) : 1;
    const delay = Math.round(bridge.delay * (0.5 + random.fraction()));
    const isStuck = parseInt(journey.id.slice(-4), 16) < STUCK * 0x10000;
    const directions = source === destination ? [random.chance(0.55)] : isStuck ? [true] : [true, false];
    return directions.map((isDeposit) => {
      const chain = isDeposit ? source : destination;
      const time = journey.time + (isDeposit ? 0 : delay);
      return {
        journey,
        isDeposit,
        chain,
        contract: bridge.contracts[chain] ?? "",
        token: asset.addresses[chain] ?? "",
        amount: isDeposit ? journey.sent : journey.received,
        account: isDeposit ? journey.sender : journey.recipient,
        time,
        txHash: txHashOf(journey, isDeposit, time),
        copies,
      };
    });
  }
}
